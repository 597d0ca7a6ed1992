/* regex.h: PCRE2 with limits, so that no pattern can stall a hook. Patterns match bytes unless
 * HF_REGEX_UTF is given. */
#pragma once

#include "base/err.h"
#include "base/str.h"

typedef struct hf_regex hf_regex;

enum {
    HF_REGEX_NOCASE = 1,
    HF_REGEX_MULTILINE = 2,
    HF_REGEX_UTF = 4
};
enum {
    HF_REGEX_MAX_BYTES = 4096,
    HF_REGEX_MAX_GROUPS = 10
};

typedef enum {
    HF_REGEX_MISS,
    HF_REGEX_HIT,
    HF_REGEX_GAVE_UP
} hf_regex_result;

typedef struct {
    hf_str groups[HF_REGEX_MAX_GROUPS]; /* [0] is the whole match; an unset one has a NULL ptr. */
    size_t start;
    size_t end;
} hf_regex_match;

/* Lives as long as `arena`. On a bad pattern it returns NULL, and `err` says what and where. */
hf_regex *hf_regex_compile(hf_arena *arena, const char *pattern, unsigned flags, hf_err *err);

/* For patterns that ship with the program, where a bad one is a bug. */
hf_regex *hf_regex_builtin(hf_arena *arena, const char *pattern, unsigned flags);

/* Looks for the first match at or after `from`. `match` may be NULL. */
hf_regex_result hf_regex_find(hf_regex *regex, hf_str text, size_t from, hf_regex_match *match);
bool hf_regex_test(hf_regex *regex, hf_str text);
