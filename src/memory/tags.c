#include "memory/tags.h"

#include "base/clock.h"

#include <time.h>

enum {
    DATE_LENGTH = 10,
    MAX_TAG_LENGTH = 16,
    MAX_SPAN = 9999
};

static const struct {
    char tag[12];
    char kind[12];
} KIND_TAGS[] = {
    {"PATTERN", "pattern"},       {"PREFER", "preference"}, {"PREFERENCE", "preference"},
    {"CORRECTION", "correction"}, {"DECISION", "decision"},
};

int64_t hf_tags_add_span(int64_t from_ms, hf_str span) {
    int64_t count;
    if (span.len < 2 || !hf_str_to_int(hf_str_slice(span, 0, span.len - 1), &count) || count < 1 ||
        count > MAX_SPAN)
        return 0;
    char unit = hf_lower(span.ptr[span.len - 1]);
    if (unit == 'd' || unit == 'w')
        return from_ms + count * (unit == 'w' ? 7 : 1) * HF_DAY_MS;
    time_t seconds = (time_t)(from_ms / HF_SECOND_MS);
    struct tm date;
    if ((unit != 'm' && unit != 'y') || !gmtime_r(&seconds, &date))
        return 0;
    int months = date.tm_mon + (int)count * (unit == 'y' ? 12 : 1);
    return hf_time_of_date(date.tm_year + 1900 + months / 12, months % 12 + 1, date.tm_mday);
}

/* Returns whether `name` is a tag. */
static bool apply_tag(hf_tags *tags, hf_str name) {
    for (size_t i = 0; i < HF_COUNT(KIND_TAGS); i++) {
        if (hf_str_is(name, KIND_TAGS[i].tag)) {
            tags->kind = hf_or(tags->kind, KIND_TAGS[i].kind);
            return true;
        }
    }
    int64_t date_ms;
    if (name.len < DATE_LENGTH || !hf_time_parse(hf_str_slice(name, 0, DATE_LENGTH), &date_ms))
        return false;
    if (name.len > DATE_LENGTH) {
        int64_t review_ms = hf_tags_add_span(date_ms, hf_str_from(name, DATE_LENGTH + 1));
        if (name.ptr[DATE_LENGTH] != ':' || !review_ms)
            return false;
        tags->review_ms = review_ms;
    }
    tags->date_ms = HF_MAX(tags->date_ms, date_ms);
    return true;
}

hf_tags hf_tags_read(hf_arena *arena, const char *text) {
    hf_tags tags = {.bare_text = hf_or(text, "")};
    hf_buf bare = {.arena = arena};
    hf_str rest = hf_str_of(text);
    for (size_t at; (at = hf_str_find(rest, "[")) != HF_NOT_FOUND;) {
        hf_str inside = hf_str_slice(rest, at + 1, at + 2 + MAX_TAG_LENGTH);
        size_t length = hf_str_find(inside, "]");
        inside = hf_str_slice(inside, 0, length);
        bool is_index = at > 0 && hf_is_word(rest.ptr[at - 1]);
        bool is_tag = length != HF_NOT_FOUND && !is_index && apply_tag(&tags, inside);
        if (is_tag)
            hf_strings_add(arena, &tags.names, hf_str_copy(arena, inside));
        hf_buf_add(&bare, hf_str_slice(rest, 0, is_tag ? at : at + 1));
        rest = hf_str_from(rest, is_tag ? at + length + 2 : at + 1);
    }
    if (tags.names.count > 0) {
        hf_buf_add(&bare, rest);
        tags.bare_text = hf_str_copy(arena, hf_str_trim(hf_buf_str(&bare)));
    }
    return tags;
}
