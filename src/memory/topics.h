/* topics.h: choosing a memory's topic by keywords, from packs/memory/topics.txt and [topics]. */
#pragma once

#include "base/map.h"
#include "config/config.h"

#define HF_DEFAULT_TOPIC "general"

typedef struct {
    hf_map keywords; /* Each word, or pair of words, to its topic. */
} hf_topics;

hf_topics hf_topics_load(hf_arena *arena, const hf_config *config);

/* The topic with most keywords in `text`. Configured ones count double; the first named wins a tie.
 */
const char *hf_topics_choose(hf_arena *arena, const hf_topics *topics, const char *text);
