#include "hooks/hook.h"

hf_status hf_step_tasks(hf_hook *hook) {
    (void)hook;
    return HF_OK;
}
