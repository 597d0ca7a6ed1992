#include "tasks/file/document.h"

#include "tasks/file/entry.h"
#include "tasks/file/reading.h"

enum {
    MAX_WRAPPED_LINES = 4,
    FIELD_LINES = HF_WORD_STATUS_FIELD | HF_WORD_ID_FIELD | HF_WORD_PRIORITY_FIELD |
                  HF_WORD_DUE_FIELD | HF_WORD_AFTER_FIELD | HF_WORD_OTHER_FIELD,
};

typedef struct {
    hf_task_document *document;
    hf_arena *arena;
    hf_candidates candidates;
    const hf_task_section *section;
    hf_candidate *innermost; /* The item or heading that the next line may belong to. */
    size_t list;
} reader;

static hf_candidate *new_candidate(reader *in, size_t index, hf_task_form form) {
    const hf_line *line = &in->document->markdown.lines.items[index];
    hf_candidate *candidate = HF_NEW(in->arena, hf_candidate, 1);
    candidate->indent = line->indent;
    candidate->is_quoted = line->is_quoted;
    candidate->task = (hf_task){.form = form,
                                .section = in->section,
                                .line = index + 1,
                                .block = line->whole,
                                .lead = hf_between(line->whole.ptr, line->text.ptr)};
    hf_entry_read(&in->document->notation, line->text, &candidate->task);
    return candidate;
}

/* Closes the items that a line at this indentation is no part of. One space more than a sibling is
 * a slip of the hand. */
static void close_items(reader *in, size_t indent) {
    while (in->innermost && in->innermost->task.form == HF_FORM_ITEM &&
           indent < in->innermost->indent + 2)
        in->innermost = in->innermost->parent;
}

static void extend_blocks(reader *in, const hf_line *line) {
    for (hf_candidate *open = in->innermost; open; open = open->parent)
        open->task.block = hf_between(open->task.block.ptr, hf_end_of(line->whole));
}

/* "**Status:** done | **Priority:** high" belongs to the item or heading above it. */
static bool read_field_line(reader *in, const hf_line *line) {
    bool found = false;
    for (hf_str rest = line->text, piece; in->innermost && hf_str_next(&rest, '|', &piece);) {
        hf_str value = {0};
        unsigned name =
            hf_field_split(in->document->notation.words, hf_markdown_trim(piece), &value);
        if (!(name & FIELD_LINES))
            break;
        hf_field_apply(&in->document->notation, &in->innermost->task, name & FIELD_LINES, value);
        found = true;
    }
    return found;
}

/* A plain item such as "Done:" is a heading for the items below it. */
static const hf_task_section *section_below(reader *in, hf_candidate *parent) {
    if (!parent->has_children && parent->task.form == HF_FORM_ITEM && !parent->task.marks.count) {
        hf_task_section *section = HF_NEW(in->arena, hf_task_section, 1);
        *section = (hf_task_section){.parent = parent->task.section, .name = parent->task.text};
        hf_read_section_name(in->document, section);
        if (section->giver == section)
            parent->as_heading = section;
    }
    if (parent->as_heading)
        return parent->as_heading;
    return parent->task.form == HF_FORM_ITEM ? parent->task.section : in->section;
}

static void add_item(reader *in, hf_candidate *item) {
    item->list = in->list;
    item->parent = in->innermost;
    if (item->parent) {
        item->task.section = section_below(in, item->parent);
        item->parent->has_children = true;
        item->parent->has_marked_children |= item->task.marks.count > 0;
    }
    *HF_PUSH(in->arena, &in->candidates) = in->innermost = item;
}

static bool continues_title(const reader *in, size_t index) {
    const hf_line *line = &in->document->markdown.lines.items[index];
    const hf_task *task = in->innermost ? &in->innermost->task : NULL;
    if (!task || task->form != HF_FORM_ITEM || line[-1].kind == HF_LINE_BLANK ||
        line[-1].kind == HF_LINE_HIDDEN || index - task->line >= MAX_WRAPPED_LINES)
        return false;
    bool after_stop = hf_str_ends(line[-1].text, ".") || hf_str_ends(line[-1].text, ":");
    return !after_stop && line->text.ptr[0] >= 'a' && line->text.ptr[0] <= 'z' &&
           hf_str_find(line->text, ":") == HF_NOT_FOUND;
}

/* A line without a bullet is an item if it starts with a mark: "[ ] Call the bank". */
static void read_text(reader *in, size_t index) {
    const hf_line *line = &in->document->markdown.lines.items[index];
    hf_candidate *item = new_candidate(in, index, HF_FORM_ITEM);
    const hf_mark *mark = item->task.marks.count ? &item->task.marks.items[0] : NULL;
    bool is_item = mark && mark->whole.ptr == line->text.ptr && mark->kind <= HF_MARK_WORD &&
                   (mark->kind == HF_MARK_BOX || !line->is_quoted) &&
                   (mark->kind != HF_MARK_WORD || hf_is_upper(mark->text.ptr[1]));
    close_items(in, line->indent);
    if (read_field_line(in, line))
        return;
    if (is_item)
        add_item(in, item);
    else if (continues_title(in, index))
        hf_entry_continue(&in->document->notation, line->text, &in->innermost->task);
    else if (line->indent == 0)
        in->list = index;
}

/* Returns the index of the last line that it read. */
static size_t read_line(reader *in, size_t index) {
    hf_task_document *document = in->document;
    const hf_line *line = &document->markdown.lines.items[index];
    if (line->kind == HF_LINE_BLANK)
        return index;
    if (line->kind == HF_LINE_HEADING) {
        in->innermost = new_candidate(in, index, HF_FORM_HEADING);
        *HF_PUSH(in->arena, &in->candidates) = in->innermost;
    } else if (index + 1 < in->section->end_line && line[1].kind == HF_LINE_DIVIDER) {
        close_items(in, line->indent);
        index = hf_read_table(document, in->section, index, &in->candidates);
    } else if (line->kind == HF_LINE_TEXT) {
        read_text(in, index);
    } else {
        close_items(in, line->indent);
        if (line->kind == HF_LINE_ITEM && !read_field_line(in, line))
            add_item(in, new_candidate(in, index, HF_FORM_ITEM));
    }
    if (line->kind != HF_LINE_RULE || (index > 0 && line[-1].kind == HF_LINE_HEADING))
        extend_blocks(in, &document->markdown.lines.items[index]);
    return index;
}

/* A task's own marks beat its heading. An empty box says only "not done". */
static hf_task_status settle_status(const hf_task *task) {
    hf_task_status own = HF_TASK_OPEN;
    bool is_spelled_out = false;
    for (size_t i = 0; i < task->marks.count; i++) {
        const hf_mark *mark = &task->marks.items[i];
        own = HF_MAX(own, mark->status);
        is_spelled_out |= mark->kind > HF_MARK_SYMBOL && mark->text.len > 0;
    }
    const hf_task_section *section = task->section;
    if (task->form == HF_FORM_HEADING && section->giver == section)
        section = section->parent;
    if (own == HF_TASK_DONE && section->status == HF_TASK_CANCELLED && !is_spelled_out)
        return HF_TASK_CANCELLED;
    if (own != HF_TASK_OPEN || is_spelled_out)
        return own;
    if (task->marks.count == 0 && task->parent && hf_task_is_closed(task->parent->status))
        return task->parent->status;
    bool is_unticked = task->marks.count > 0 && task->marks.items[0].text.len > 0;
    return is_unticked && section->status == HF_TASK_DONE ? HF_TASK_OPEN : section->status;
}

static void add_task(reader *in, hf_candidate *candidate) {
    hf_task *task = &candidate->task;
    for (hf_candidate *above = candidate->parent; above && !task->parent; above = above->parent)
        if (above->is_task)
            task->parent = &above->task;
    task->status = settle_status(task);
    if (!task->priority)
        task->priority = task->section->priority;
    *HF_PUSH(in->arena, &in->document->tasks) = task;
}

hf_task_document *hf_task_document_read(const hf_task_words *words, hf_str text) {
    hf_task_document *document = HF_NEW(words->arena, hf_task_document, 1);
    document->text = text;
    document->notation.words = words;
    document->markdown = hf_markdown_read(words->arena, text);
    hf_read_legend(document);
    hf_read_sections(document);
    reader in = {.document = document, .arena = words->arena};
    for (size_t i = 0; i < document->sections.count; i++) {
        in.section = document->sections.items[i];
        in.list = in.section->first_line;
        in.innermost = NULL;
        for (size_t line = in.section->first_line; line < in.section->end_line; line++)
            line = read_line(&in, line);
    }
    hf_choose_tasks(document, &in.candidates);
    for (size_t i = 0; i < in.candidates.count; i++)
        if (in.candidates.items[i]->is_task)
            add_task(&in, in.candidates.items[i]);
    return document;
}
