#include "hooks/hook.h"

hf_status hf_step_gate(hf_hook *hook) {
    (void)hook;
    return HF_OK;
}
