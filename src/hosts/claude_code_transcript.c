#include "hosts/claude_code_transcript.h"

#include "base/file.h"

#include <limits.h>

enum {
    TAIL_BYTES = 1 << 20
};

typedef HF_LIST(hf_str) lines;

static lines last_lines(hf_arena *arena, const char *path) {
    lines found = {0};
    hf_str rest = path ? hf_file_read_tail(arena, path, TAIL_BYTES) : hf_str_of("");
    for (hf_str line; hf_str_next_line(&rest, &line);)
        *HF_PUSH(arena, &found) = line;
    return found;
}

static const hf_json *record_with(hf_arena *arena, hf_str line, const char *marker) {
    hf_err ignored;
    return hf_str_find(line, marker) == HF_NOT_FOUND ? NULL : hf_json_parse(arena, line, &ignored);
}

static int tokens(const hf_json *object, const char *key) {
    return (int)HF_MAX(0, HF_MIN(hf_json_int(object, key, 0), INT_MAX / 4));
}

void hf_claude_code_count_tokens(hf_arena *arena, hf_event *event) {
    lines tail = last_lines(arena, event->transcript);
    for (size_t i = tail.count; i-- > 0 && event->tokens_before == 0;) {
        const hf_json *boundary =
            hf_json_get(record_with(arena, tail.items[i], "compact_boundary"), "compactMetadata");
        const hf_json *usage = hf_json_get(
            hf_json_get(record_with(arena, tail.items[i], "\"usage\""), "message"), "usage");
        event->tokens_after = tokens(boundary, "postTokens");
        event->tokens_before = boundary ? tokens(boundary, "preTokens")
                                        : tokens(usage, "input_tokens") +
                                              tokens(usage, "output_tokens") +
                                              tokens(usage, "cache_read_input_tokens") +
                                              tokens(usage, "cache_creation_input_tokens");
    }
}

const char *hf_claude_code_fork_parent(hf_arena *arena, const hf_event *event) {
    lines tail = last_lines(arena, event->transcript);
    for (size_t i = tail.count; i-- > 0;) {
        const hf_json *record = record_with(arena, tail.items[i], "\"sessionId\"");
        const char *id = hf_or(hf_json_text(hf_json_get(record, "forkedFrom"), "sessionId"),
                               hf_json_text(record, "sessionId"));
        if (id && !hf_equal(id, event->session))
            return id;
    }
    return NULL;
}
