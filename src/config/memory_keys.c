#include "config/key.h"

#define LIFETIME(kind, days)                                                                       \
    {                                                                                              \
        .name = "lifetime." kind "_days", .type = HF_KEY_INT, .fallback = (days), .max = 36500,    \
        .help = "Days until a " kind " that nobody repeated or confirmed is archived; 0 is never"  \
    }
#define THRESHOLD(key, count, what)                                                                \
    {                                                                                              \
        .name = "health." key, .type = HF_KEY_INT, .fallback = (count), .max = 100000000,          \
        .help = "Ask for attention above this many " what                                          \
    }

const hf_config_key hf_memory_keys[] = {
    {.name = "memory.strategy",
     .type = HF_KEY_CHOICE,
     .fallback = "auto",
     .choices = "auto most-recent highest-confidence most-sources manual",
     .help = "Which side of a contradiction wins"},
    {.name = "memory.capture",
     .type = HF_KEY_BOOL,
     .fallback = "true",
     .help = "Keep decisions, preferences and fixes without being asked"},
    {.name = "topics.*",
     .type = HF_KEY_LIST,
     .reach = HF_REACH_ANY,
     .help = "A topic's keywords, as in 'billing = invoice, stripe, credit note'"},
    LIFETIME("note", "30"),
    LIFETIME("fact", "90"),
    LIFETIME("fix", "90"),
    LIFETIME("decision", "0"),
    LIFETIME("preference", "0"),
    LIFETIME("pattern", "0"),
    LIFETIME("correction", "0"),
    {.name = "upkeep.daily",
     .type = HF_KEY_BOOL,
     .fallback = "true",
     .help = "Archive, merge and back up once a day, from a hook"},
    {.name = "upkeep.backups",
     .type = HF_KEY_INT,
     .fallback = "7",
     .min = 1,
     .max = 1000,
     .help = "Rotating backups to keep"},
    THRESHOLD("max_memories", "5000", "memories, imported ones aside"),
    THRESHOLD("max_per_topic", "500", "memories in one topic, imported ones aside"),
    THRESHOLD("max_per_entity", "50", "memories about one entity"),
    THRESHOLD("max_stale", "5", "memories whose code has changed"),
    THRESHOLD("max_overdue", "0", "memories past their review date"),
    THRESHOLD("max_conflicts", "0", "open conflicts"),
    {0},
};
