#include "hooks/hook.h"

hf_status hf_step_recall(hf_hook *hook) {
    (void)hook;
    return HF_OK;
}
