/* strategy.h: which side of a contradiction wins. Pure. */
#pragma once

#include "memory/memory.h"

#define HF_STRATEGIES "auto most-recent highest-confidence most-sources manual"

typedef enum {
    HF_RULING_OPEN,
    HF_RULING_INCOMING_WINS,
    HF_RULING_STORED_WINS
} hf_ruling;

/* `strategy` is one of HF_STRATEGIES. Under none of them does a lower origin beat the user, or an
 * imported row lose. */
hf_ruling hf_strategy_rule(const char *strategy, const hf_memory *stored,
                           const hf_memory *incoming);
