#include "config/key.h"

const hf_config_key hf_rule_keys[] = {
    {0},
};
