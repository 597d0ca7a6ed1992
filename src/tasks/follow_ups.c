/* follow_ups.c: the work that a subagent's report leaves for later. */
#include "base/text.h"
#include "tasks/file/fields.h"
#include "tasks/file/markdown.h"
#include "tasks/phrases.h"
#include "tasks/spoken.h"

enum {
    MAX_FOLLOW_UPS = 30,
    MAX_LINE_BYTES = 1000,
    MAX_HEADING_BYTES = 160
};

static void add(const hf_phrases *phrases, hf_str text, hf_strings *found) {
    hf_buf plain = {.arena = phrases->arena};
    for (size_t at; (at = hf_str_find(text, "**")) != HF_NOT_FOUND;
         text = hf_str_from(text, at + 2))
        hf_buf_add(&plain, hf_str_slice(text, 0, at));
    hf_buf_add(&plain, text);
    hf_str title = hf_str_trim(hf_buf_str(&plain));
    title.len -= hf_str_ends(title, ".") || hf_str_ends(title, ":");
    if (title.len > 0 && found->count < MAX_FOLLOW_UPS &&
        !hf_phrases_find(phrases, "nothing", title, NULL))
        hf_strings_add_unique(phrases->arena, found, hf_str_copy(phrases->arena, title));
}

static bool opens_list(const hf_phrases *phrases, const hf_line *line) {
    bool may_be_heading =
        line->kind != HF_LINE_ITEM || hf_str_ends(hf_markdown_unwrap(line->text), ":");
    return may_be_heading && line->text.len <= MAX_HEADING_BYTES &&
           hf_phrases_find(phrases, "follow-up-heading", line->text, NULL);
}

hf_strings hf_report_follow_ups(hf_arena *arena, const char *report) {
    hf_phrases phrases = hf_phrases_load(arena);
    hf_markdown markdown = hf_markdown_read(arena, hf_str_of(report));
    hf_strings found = {0};
    bool in_list = false;
    size_t indent = SIZE_MAX; /* Of the list's items, once it has one. */
    for (size_t i = 0; i < markdown.lines.count; i++) {
        const hf_line *line = &markdown.lines.items[i];
        if (line->kind == HF_LINE_BLANK || line->kind == HF_LINE_HIDDEN || line->is_quoted ||
            (in_list && line->indent > indent))
            continue;
        hf_str text = hf_text_head(line->text, MAX_LINE_BYTES);
        hf_str box = hf_box_at_start(text);
        hf_regex_match match;
        bool is_member =
            in_list && line->kind == HF_LINE_ITEM && (indent == SIZE_MAX || line->indent == indent);
        if (is_member) {
            indent = line->indent;
            if (!hf_str_is_nocase(box, "[x]"))
                add(&phrases, hf_str_from(text, box.len), &found);
        } else if (opens_list(&phrases, line)) {
            in_list = true;
            indent = SIZE_MAX;
        } else {
            /* One line may introduce the list. */
            in_list &= indent == SIZE_MAX && line->kind == HF_LINE_TEXT && hf_str_ends(text, ":") &&
                       !hf_str_starts(text, "**");
            if (hf_str_is(box, "[ ]"))
                add(&phrases, hf_str_from(text, box.len), &found);
            else if (hf_phrases_find(&phrases, "follow-up-line", text, &match))
                add(&phrases, hf_match_capture(&match), &found);
        }
    }
    return found;
}
