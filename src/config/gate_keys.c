#include "config/key.h"

const hf_config_key hf_gate_keys[] = {
    {0},
};
