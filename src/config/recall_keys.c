#include "config/key.h"

const hf_config_key hf_recall_keys[] = {
    {0},
};
