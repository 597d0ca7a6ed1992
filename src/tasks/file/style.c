/* style.c: a file's own way of writing things, learned from what it already holds. */
#include "base/text.h"
#include "tasks/file/splice.h"

#include <inttypes.h>
#include <string.h>

static bool is_bare(const hf_task_document *document, const hf_mark *mark) {
    hf_task_status status;
    hf_str reason = {0};
    hf_field_status(document->notation.words, mark->text, 0, &status, &reason);
    for (size_t i = 0; i < mark->text.len; i++)
        if (hf_is_digit(mark->text.ptr[i]))
            return false;
    return reason.len == 0;
}

hf_str hf_style_example(const hf_task_document *document, hf_mark_kind kind,
                        hf_task_status status) {
    for (size_t i = 0; i < document->tasks.count; i++) {
        const hf_mark *mark = hf_task_mark(document->tasks.items[i], kind);
        if (!mark || mark->status != status || (kind > HF_MARK_SYMBOL && !is_bare(document, mark)))
            continue;
        /* "[?]" and "needs design" read as open, but say more. */
        unsigned classes = hf_words_classify(document->notation.words, mark->text);
        bool says_more =
            kind == HF_MARK_BOX
                ? mark->text.ptr[1] != ' '
                : hf_words_normalise(document->notation.words->arena, mark->text).len &&
                      !(classes & (HF_WORD_STATUS | HF_WORD_NO));
        if (status != HF_TASK_OPEN || !says_more)
            return kind == HF_MARK_NOTE ? mark->whole : mark->text;
    }
    const hf_marks *legend = &document->notation.legend;
    for (size_t i = 0; i < legend->count; i++)
        if (legend->items[i].kind == kind && legend->items[i].status == status)
            return legend->items[i].text;
    return (hf_str){0};
}

static hf_str word_like(hf_arena *arena, hf_str model, hf_task_status status) {
    static const char names[][12] = {"Todo",     "In progress", "Blocked",
                                     "Deferred", "Done",        "Cancelled"};
    char *word = hf_copy(arena, names[status]);
    bool is_shouted = model.len > 1 && hf_is_upper(model.ptr[0]) && hf_is_upper(model.ptr[1]);
    for (char *at = word; is_shouted && *at; at++)
        if (*at >= 'a')
            *at = (char)(*at - 'a' + 'A');
    if (model.len > 0 && hf_is_letter(model.ptr[0]) && !hf_is_upper(model.ptr[0]))
        word[0] = hf_lower(word[0]);
    return hf_str_of(word);
}

hf_str hf_style_spell(const hf_task_document *document, const hf_mark *model,
                      hf_task_status status) {
    const hf_task_words *words = document->notation.words;
    hf_str example = hf_style_example(document, model->kind, status);
    if (example.ptr)
        return example;
    if (hf_box_at_start(model->text).len)
        return words->boxes[status];
    hf_str symbol = hf_symbol_at_start(model->text);
    hf_str rest = hf_markdown_unwrap(hf_str_from(model->text, symbol.len));
    if (symbol.len == 0)
        return word_like(words->arena, rest, status);
    if (rest.len == 0)
        return words->symbols[status];
    hf_str word = word_like(words->arena, rest, status);
    return hf_str_of(
        hf_format(words->arena, "%.*s %.*s", HF_STR_ARG(words->symbols[status]), HF_STR_ARG(word)));
}

static const hf_task *previous_sibling(const hf_task_document *document, const hf_task *task) {
    const hf_task *previous = NULL;
    for (size_t i = 0; document->tasks.items[i] != task; i++) {
        const hf_task *other = document->tasks.items[i];
        if (other->parent == task->parent && other->form == task->form &&
            (other->section == task->section || task->form == HF_FORM_HEADING))
            previous = other;
    }
    return previous;
}

const char *hf_style_next_lead(const hf_task_document *document, const hf_task *model) {
    hf_arena *arena = document->notation.words->arena;
    const char *lead = hf_str_copy(arena, model->lead);
    size_t start = strcspn(lead, "0123456789");
    size_t digits = strspn(lead + start, "0123456789");
    const hf_task *previous = previous_sibling(document, model);
    int64_t number;
    /* Some lists number every item "1.". */
    if (!hf_str_to_int((hf_str){lead + start, digits}, &number) ||
        (previous && hf_str_equal(previous->lead, model->lead)))
        return lead;
    return hf_format(arena, "%.*s%0*" PRId64 "%s", (int)start, lead, (int)digits, number + 1,
                     lead + start + digits);
}

hf_str hf_style_cell(const hf_task_table *table, hf_arena *arena, hf_str cell, hf_str value) {
    bool is_aligned = hf_text_width(table->header->text) == hf_text_width(table->last_row->text) ||
                      hf_str_ends(cell, "  ");
    bool has_space = hf_str_starts(cell, " ") || hf_str_ends(cell, " ");
    hf_buf out = {.arena = arena};
    hf_buf_puts(&out, hf_str_starts(cell, " ") ? " " : "");
    hf_buf_add(&out, value);
    hf_buf_puts(&out, hf_str_ends(cell, " ") && value.len ? " " : "");
    size_t width = is_aligned && has_space ? hf_text_width(cell) : 0;
    for (size_t used = hf_text_width(hf_buf_str(&out)); used < width; used++)
        hf_buf_putc(&out, ' ');
    return hf_buf_str(&out);
}

const hf_task_section *hf_style_section(const hf_task_document *document, hf_task_status status) {
    for (size_t i = 0; i < document->sections.count; i++) {
        const hf_task_section *section = document->sections.items[i];
        if (section->giver == section && section->role == HF_UNDER_STATUS &&
            section->status == status)
            return section;
    }
    return NULL;
}

const hf_task *hf_style_last_in(const hf_task_document *document, const hf_task_section *section) {
    for (size_t i = document->tasks.count; i-- > 0;) {
        const hf_task *task = document->tasks.items[i];
        if (!task->parent &&
            (task->form == HF_FORM_HEADING ? task->section->parent : task->section) == section)
            return task;
    }
    return NULL;
}

const char *hf_style_section_end(const hf_task_document *document, const hf_task_section *section) {
    const hf_line *lines = document->markdown.lines.items;
    for (size_t i = section->end_line; i-- > section->first_line;) {
        bool underlines = i == section->first_line + 1 && lines[i].kind == HF_LINE_RULE;
        if (underlines || (lines[i].kind != HF_LINE_BLANK && lines[i].kind != HF_LINE_RULE))
            return hf_end_of(lines[i].whole);
    }
    return hf_str_skip_bom(document->text).ptr;
}

const char *hf_style_gap(const hf_task_document *document, const hf_task *model) {
    const hf_line *line = &document->markdown.lines.items[model->line - 1];
    const hf_task *previous = previous_sibling(document, model);
    bool is_spaced = model->form == HF_FORM_HEADING ||
                     (previous && hf_end_of(previous->block) == line[-1].whole.ptr &&
                      line[-1].kind == HF_LINE_BLANK && previous->lead.len == model->lead.len &&
                      (hf_str_equal(previous->lead, model->lead) || hf_is_digit(*model->lead.ptr)));
    return is_spaced ? hf_str_copy(document->notation.words->arena, document->markdown.line_end)
                     : "";
}
