#include "config/key.h"

#define COUNT(key, count, what)                                                                    \
    {                                                                                              \
        .name = "rules." key, .type = HF_KEY_INT, .fallback = (count), .min = 1, .max = 1000000,   \
        .help = (what)                                                                             \
    }

const hf_config_key hf_rule_keys[] = {
    {.name = "rules.learn",
     .type = HF_KEY_BOOL,
     .fallback = "true",
     .help = "Learn rules from what you type"},
    {.name = "rules.infer",
     .type = HF_KEY_BOOL,
     .fallback = "true",
     .help = "Propose rules from your edits and from failed commands"},
    COUNT("propose_after", "2", "Like edits by you before a rule is proposed"),
    COUNT("deny_after", "3", "Corrections from which a proposed rule of severity error denies"),
    COUNT("ask_after", "5", "Corrections from which a proposed rule of severity warning asks"),
    {0},
};
