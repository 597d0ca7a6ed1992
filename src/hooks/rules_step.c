#include "hooks/hook.h"

hf_status hf_step_rules(hf_hook *hook) {
    (void)hook;
    return HF_OK;
}
