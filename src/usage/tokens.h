/* tokens.h: what one request to a model used. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t input;
    int64_t output;
    int64_t cache_read;
    int64_t cache_write_5m;
    int64_t cache_write_1h;
    int64_t web_searches;
    bool is_fast;    /* Served in fast mode. */
    bool is_us_only; /* Inference was restricted to the United States. */
} hf_tokens;

static inline int64_t hf_tokens_of_prompt(const hf_tokens *tokens) {
    return tokens->input + tokens->cache_read + tokens->cache_write_5m + tokens->cache_write_1h;
}
