#include "config/key.h"

const hf_config_key hf_task_keys[] = {
    {0},
};
