#include "config/key.h"

const hf_config_key hf_guard_keys[] = {
    {0},
};
