#include "config/key.h"

const hf_config_key hf_index_keys[] = {
    {.name = "index.exclude",
     .type = HF_KEY_LIST,
     .fallback = "node_modules, __pycache__, .venv, site-packages",
     .reach = HF_REACH_ANY,
     .help = "File patterns to leave out of the code graph, besides what git ignores"},
    {.name = "index.on_init",
     .type = HF_KEY_BOOL,
     .fallback = "true",
     .help = "Have `init` start building the code graph"},
    {.name = "index.threads",
     .type = HF_KEY_INT,
     .fallback = "0",
     .max = 64,
     .help = "Files parsed at a time; 0 is one for each core"},
    {0},
};
