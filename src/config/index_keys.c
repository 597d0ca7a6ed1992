#include "config/key.h"

const hf_config_key hf_index_keys[] = {
    {0},
};
