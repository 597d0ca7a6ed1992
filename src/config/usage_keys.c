#include "config/key.h"

const hf_config_key hf_usage_keys[] = {
    {.name = "context.levels",
     .type = HF_KEY_LIST,
     .fallback = "70, 90",
     .help = "Percentages of context use at which the agent is told to record its decisions"},
    {.name = "context.shrink_from",
     .type = HF_KEY_INT,
     .fallback = "50",
     .max = 100,
     .help = "Percentage of context use from which a prompt gets fewer memories; 100 for never"},
    {.name = "statusline.show",
     .type = HF_KEY_LIST,
     .fallback = "context, model, effort, task, alerts",
     .help = "The parts of the status line, in order; there is also cost"},
    {0},
};
