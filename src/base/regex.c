#include "base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <assert.h>
#include <pcre2.h>

enum {
    MATCH_STEP_LIMIT = 200000,
    HEAP_LIMIT_KB = 2048
};

struct hf_regex {
    pcre2_code *code;
    pcre2_match_data *data;
    pcre2_match_context *limits;
};

static void release(void *object) {
    hf_regex *regex = object;
    pcre2_match_context_free(regex->limits);
    pcre2_match_data_free(regex->data);
    pcre2_code_free(regex->code);
}

hf_regex *hf_regex_compile(hf_arena *arena, const char *pattern, unsigned flags, hf_err *err) {
    if (hf_str_of(pattern).len > HF_REGEX_MAX_BYTES) {
        hf_fail(err, HF_ERR_INVALID, "the pattern is longer than %d bytes; shorten it",
                HF_REGEX_MAX_BYTES);
        return NULL;
    }
    uint32_t options = (flags & HF_REGEX_NOCASE ? PCRE2_CASELESS : 0) |
                       (flags & HF_REGEX_MULTILINE ? PCRE2_MULTILINE : 0) |
                       (flags & HF_REGEX_UTF ? PCRE2_UTF | PCRE2_MATCH_INVALID_UTF : 0);
    hf_regex *regex = HF_NEW(arena, hf_regex, 1);
    hf_arena_defer(arena, release, regex);
    int cause;
    PCRE2_SIZE offset;
    regex->code =
        pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options, &cause, &offset, NULL);
    if (!regex->code) {
        PCRE2_UCHAR reason[128];
        pcre2_get_error_message(cause, reason, sizeof reason);
        hf_fail(err, HF_ERR_INVALID, "bad pattern '%.200s': %s at position %zu; use PCRE2 syntax",
                pattern, (const char *)reason, (size_t)offset);
        return NULL;
    }
    regex->data = pcre2_match_data_create(HF_REGEX_MAX_GROUPS, NULL);
    regex->limits = pcre2_match_context_create(NULL);
    if (!regex->data || !regex->limits)
        hf_out_of_memory();
    pcre2_set_match_limit(regex->limits, MATCH_STEP_LIMIT);
    pcre2_set_heap_limit(regex->limits, HEAP_LIMIT_KB);
    return regex;
}

hf_regex *hf_regex_builtin(hf_arena *arena, const char *pattern, unsigned flags) {
    hf_err err;
    hf_regex *regex = hf_regex_compile(arena, pattern, flags, &err);
    assert(regex && "a built-in pattern does not compile");
    return regex;
}

hf_regex_result hf_regex_find(hf_regex *regex, hf_str text, size_t from, hf_regex_match *match) {
    if (from > text.len)
        return HF_REGEX_MISS;
    text = hf_str_from(text, 0);
    int found = pcre2_match(regex->code, (PCRE2_SPTR)text.ptr, text.len, from, 0, regex->data,
                            regex->limits);
    if (found < 0)
        return found == PCRE2_ERROR_NOMATCH ? HF_REGEX_MISS : HF_REGEX_GAVE_UP;
    if (match) {
        const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(regex->data);
        size_t groups = found == 0 ? HF_REGEX_MAX_GROUPS : (size_t)found;
        *match = (hf_regex_match){.start = ends[0], .end = ends[1]};
        for (size_t i = 0; i < groups; i++)
            if (ends[2 * i] != PCRE2_UNSET)
                match->groups[i] = hf_str_slice(text, ends[2 * i], ends[2 * i + 1]);
    }
    return HF_REGEX_HIT;
}

bool hf_regex_test(hf_regex *regex, hf_str text) {
    return hf_regex_find(regex, text, 0, NULL) == HF_REGEX_HIT;
}
