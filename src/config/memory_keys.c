#include "config/key.h"

const hf_config_key hf_memory_keys[] = {
    {0},
};
