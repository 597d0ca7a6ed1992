/* insert.c: adding a task where open tasks go, written like its neighbour. */
#include "base/clock.h"
#include "tasks/file/splice.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const hf_task_document *document;
    const hf_task_draft *draft;
    hf_arena *arena;
    const char *line_end;
} addition;

static bool takes_open_tasks(const hf_task_section *section) {
    return section->status == HF_TASK_OPEN && section->role < HF_UNDER_NOTES;
}

/* The section for the draft's priority; else the first that is headed as open, or the last of its
 * parts; else that of the last task that could be open. */
static const hf_task_section *choose_section(const addition *add) {
    const hf_task_document *document = add->document;
    const hf_task_section *open = hf_style_section(document, HF_TASK_OPEN);
    hf_priority priority = add->draft->priority ? add->draft->priority : HF_PRIORITY_MEDIUM;
    const hf_task_section *last = NULL;
    for (size_t i = 0; i < document->tasks.count; i++) {
        const hf_task *task = document->tasks.items[i];
        const hf_task_section *section =
            task->form == HF_FORM_HEADING ? task->section->parent : task->section;
        if (task->parent || !takes_open_tasks(section))
            continue;
        if (section->priority == priority)
            return section;
        if (!open || (section->giver == open && last != open))
            last = section;
    }
    if (last || open)
        return last ? last : open;
    if (document->tables.count && takes_open_tasks(document->tables.items[0]->section))
        return document->tables.items[0]->section;
    for (size_t i = document->sections.count; i-- > 0;)
        if (document->sections.items[i]->is_top)
            return document->sections.count <= i + 1 ? document->sections.items[i] : NULL;
    return NULL;
}

static size_t number_start(const char *id) {
    size_t start = strlen(id);
    while (start > 0 && hf_is_digit(id[start - 1]))
        start--;
    return start;
}

/* The id after the file's highest of that series; NULL if `model` is not numbered, or names an
 * issue in a tracker. */
static const char *next_id(const addition *add, const char *model) {
    size_t start = model ? number_start(model) : 0;
    if (!model || !model[start] || model[0] == '#')
        return NULL;
    int64_t highest = 0;
    for (size_t i = 0; i < add->document->tasks.count; i++) {
        const char *id = add->document->tasks.items[i]->written_id;
        int64_t number;
        if (id && strncmp(id, model, start) == 0 && hf_str_to_int(hf_str_of(id + start), &number) &&
            number < INT32_MAX)
            highest = HF_MAX(highest, number);
    }
    int width = model[start] == '0' ? (int)strlen(model + start) : 1;
    return hf_format(add->arena, "%.*s%0*" PRId64, (int)start, model, width, highest + 1);
}

/* The title, and in brackets the fields that are not in `elsewhere`. */
static const char *title_with_fields(const addition *add, unsigned elsewhere) {
    const hf_task_draft *draft = add->draft;
    hf_buf text = {.arena = add->arena};
    hf_buf_puts(&text, draft->title);
    if (draft->priority && !(elsewhere & HF_WORD_PRIORITY_FIELD))
        hf_buf_printf(&text, " (priority: %s)", hf_priority_name(draft->priority));
    if (draft->due_ms && !(elsewhere & HF_WORD_DUE_FIELD))
        hf_buf_printf(&text, " (due: %s)", hf_time_date(draft->due_ms).text);
    if (draft->after.count && !(elsewhere & HF_WORD_AFTER_FIELD))
        hf_buf_printf(&text, " (after: %s)", hf_strings_join(add->arena, &draft->after, ", "));
    return hf_buf_text(&text);
}

static void add_id_like(const addition *add, const hf_task *model, hf_buf *line) {
    const char *id = model->id_text.len ? next_id(add, model->written_id) : NULL;
    if (!id)
        return;
    size_t at = hf_str_find(model->id_text, model->written_id);
    hf_str before = hf_str_slice(model->id_text, 0, at);
    hf_str after = hf_str_from(model->id_text, at + strlen(model->written_id));
    bool is_left_open = hf_str_is(before, "**") && hf_str_find(after, "**") == HF_NOT_FOUND;
    hf_buf_printf(line, "%.*s%s%.*s", is_left_open ? 0 : (int)before.len, before.ptr, id,
                  HF_STR_ARG(after));
}

static void add_mark_like(const addition *add, const hf_task *model, hf_buf *line) {
    const hf_mark *mark = model->marks.count ? model->marks.items : NULL;
    if (!mark || mark->kind > HF_MARK_WORD)
        return;
    /* Where only finished items have a mark, an open one has none. */
    for (size_t i = 0; mark->status != HF_TASK_OPEN && i < add->document->tasks.count; i++) {
        const hf_task *other = add->document->tasks.items[i];
        if (other->section == model->section && other->marks.count == 0 &&
            !hf_style_example(add->document, mark->kind, HF_TASK_OPEN).ptr)
            return;
    }
    hf_buf_add(line, hf_between(mark->whole.ptr, mark->text.ptr));
    hf_buf_add(line, hf_style_spell(add->document, mark, HF_TASK_OPEN));
    hf_buf_add(line, hf_between(hf_end_of(mark->text), hf_end_of(mark->whole)));
}

/* `model` may be NULL. With `boxed`, the line gets a box whatever the model has. */
static hf_str item_like(const addition *add, const char *lead, const hf_task *model,
                        const hf_task_section *section, bool boxed) {
    hf_buf line = {.arena = add->arena};
    hf_buf_puts(&line, lead);
    if (boxed || !model)
        hf_buf_puts(&line, "[ ] ");
    else
        add_mark_like(add, model, &line);
    if (model)
        add_id_like(add, model, &line);
    bool heading_tells = section && section->priority == add->draft->priority;
    hf_buf_puts(&line, title_with_fields(add, heading_tells ? HF_WORD_PRIORITY_FIELD : 0));
    const hf_mark *field = model ? hf_task_mark(model, HF_MARK_FIELD) : NULL;
    for (size_t i = model ? model->line : 0; field && i < add->document->markdown.lines.count;
         i++) {
        const hf_line *own = &add->document->markdown.lines.items[i];
        if (field->text.ptr < own->whole.ptr || field->text.ptr > hf_end_of(own->text))
            continue;
        hf_buf_printf(&line, "%s%s", add->line_end,
                      own[-1].kind == HF_LINE_BLANK ? add->line_end : "");
        hf_buf_add(&line, hf_between(own->whole.ptr, field->text.ptr));
        hf_buf_add(&line, hf_style_spell(add->document, field, HF_TASK_OPEN));
    }
    return hf_buf_str(&line);
}

static hf_str priority_cell(const addition *add, const hf_task_table *table, size_t column) {
    hf_priority wanted = add->draft->priority;
    hf_str other = {0};
    for (const hf_line *row = table->header + 2; wanted && row <= table->last_row; row++) {
        hf_cells cells = hf_markdown_cells(add->arena, row->text);
        other = column < cells.count ? hf_markdown_trim(cells.items[column]) : other;
        if (hf_field_priority(add->document->notation.words, other) == wanted)
            return other;
    }
    if (wanted && other.len == 2 && other.ptr[0] == 'P')
        return hf_str_of(hf_format(add->arena, "P%d", (int)wanted - HF_PRIORITY_URGENT));
    char *name = hf_copy(add->arena, hf_or(hf_priority_name(wanted), ""));
    if (wanted && other.len > 0 && hf_is_upper(other.ptr[0]))
        name[0] = (char)(name[0] - 'a' + 'A');
    return hf_str_of(name);
}

static hf_str title_cell(const addition *add, const hf_task_table *table, const hf_task *model) {
    unsigned columns = 0;
    for (size_t i = 0; i < table->columns.count; i++)
        columns |= table->columns.items[i];
    hf_buf cell = {.arena = add->arena};
    if (model)
        add_mark_like(add, model, &cell);
    for (const char *at = title_with_fields(add, columns); *at; at++)
        hf_buf_printf(&cell, "%s%c", *at == '|' ? "\\" : "", *at);
    return hf_buf_str(&cell);
}

static hf_str cell_value(const addition *add, const hf_task_table *table, const hf_task *model,
                         size_t column) {
    unsigned name = table->columns.items[column];
    const hf_mark *status = model ? hf_task_mark(model, HF_MARK_FIELD) : NULL;
    if (column == table->title_column)
        return title_cell(add, table, model);
    if (name & HF_WORD_STATUS && !hf_style_example(add->document, HF_MARK_FIELD, HF_TASK_OPEN).ptr)
        return hf_str_of("");
    if (name & (HF_WORD_STATUS_FIELD | HF_WORD_STATUS))
        return hf_style_spell(add->document, status ? status : &(hf_mark){.kind = HF_MARK_FIELD},
                              HF_TASK_OPEN);
    if (name & HF_WORD_PRIORITY_FIELD)
        return priority_cell(add, table, column);
    if (name & HF_WORD_DUE_FIELD && add->draft->due_ms)
        return hf_str_of(hf_copy(add->arena, hf_time_date(add->draft->due_ms).text));
    if (name & HF_WORD_AFTER_FIELD)
        return hf_str_of(hf_strings_join(add->arena, &add->draft->after, ", "));
    return hf_str_of(name & HF_WORD_ID_FIELD && model ? next_id(add, model->written_id) : NULL);
}

static hf_edited add_row(const addition *add, const hf_task_table *table, const hf_task *model) {
    hf_cells cells = hf_markdown_cells(add->arena, table->last_row->text);
    if (!model || cells.count != table->columns.count)
        cells = hf_markdown_cells(add->arena, table->header->text);
    hf_buf row = {.arena = add->arena};
    hf_buf_add(&row, hf_between(table->header->whole.ptr, table->header->text.ptr));
    for (size_t i = 0; i < cells.count; i++) {
        hf_buf_puts(&row, i > 0 || hf_str_starts(table->header->text, "|") ? "|" : "");
        hf_buf_add(&row, hf_style_cell(table, add->arena, cells.items[i],
                                       cell_value(add, table, model, i)));
    }
    hf_buf_puts(&row, hf_str_ends(table->header->text, "|") ? "|" : "");
    hf_patch patch = hf_patch_begin(add->document);
    hf_patch_insert_task(&patch, hf_end_of(table->last_row->whole), "", hf_buf_str(&row));
    return hf_patch_apply(&patch, NULL, HF_TASK_OPEN);
}

static hf_edited add_after(const addition *add, const hf_task *model, bool boxed) {
    if (model->table)
        return add_row(add, model->table, model);
    hf_patch patch = hf_patch_begin(add->document);
    hf_patch_insert_task(
        &patch, hf_end_of(model->block), hf_style_gap(add->document, model),
        item_like(add, hf_style_next_lead(add->document, model), model, model->section, boxed));
    return hf_patch_apply(&patch, NULL, HF_TASK_OPEN);
}

/* The file's first item without a parent, as a model for one that has no neighbour. */
static const hf_task *any_item(const hf_task_document *document) {
    for (size_t i = 0; i < document->tasks.count; i++) {
        const hf_task *task = document->tasks.items[i];
        if (task->form == HF_FORM_ITEM && task->lead.len > 0 && !hf_is_space(task->lead.ptr[0]))
            return task;
    }
    return NULL;
}

static hf_edited add_child(const addition *add, const hf_task *parent, bool boxed) {
    const hf_task_document *document = add->document;
    for (size_t i = document->tasks.count; i-- > 0;)
        if (document->tasks.items[i]->parent == parent)
            return add_after(add, document->tasks.items[i], boxed);
    if (parent->table)
        return (hf_edited){0};
    const char *own = hf_str_copy(add->arena, parent->lead);
    int indent = (int)strspn(own, " \t>");
    int width = HF_MAX((int)parent->lead.len - indent, 2);
    const char *lead = hf_format(add->arena, "%.*s%*s%c ", indent, own, width, "",
                                 own[indent] == '*' || own[indent] == '+' ? own[indent] : '-');
    bool is_item = parent->form == HF_FORM_ITEM;
    hf_patch patch = hf_patch_begin(document);
    hf_patch_insert_task(
        &patch, hf_end_of(parent->block), "",
        item_like(add, is_item ? lead : "- ", is_item ? parent : NULL, NULL, boxed));
    return hf_patch_apply(&patch, NULL, HF_TASK_OPEN);
}

static hf_edited add_to_section(const addition *add, const hf_task_section *section, bool boxed) {
    const hf_task_document *document = add->document;
    const hf_task *model = hf_style_last_in(document, section);
    if (model)
        return add_after(add, model, boxed);
    for (size_t i = 0; i < document->tables.count; i++)
        if (document->tables.items[i]->section == section)
            return add_row(add, document->tables.items[i], NULL);
    if (section->level == 0 && section->parent)
        return (hf_edited){0};
    model = any_item(document);
    const char *lead = model ? hf_str_copy(add->arena, model->lead) : "- ";
    hf_patch patch = hf_patch_begin(document);
    hf_patch_insert_first_task(&patch, section, item_like(add, lead, model, section, boxed));
    return hf_patch_apply(&patch, NULL, HF_TASK_OPEN);
}

static hf_edited add_with_heading(const addition *add, bool boxed) {
    const hf_task_document *document = add->document;
    const hf_task *model = any_item(document);
    size_t level = 2;
    for (size_t i = 1; i < document->sections.count; i++)
        if (!document->sections.items[i]->is_top)
            level = HF_MIN(level, document->sections.items[i]->level);
    const char *heading = hf_format(add->arena, "%s%.*s To do%s%s", add->line_end, (int)level, "##",
                                    add->line_end, add->line_end);
    const char *lead = model ? hf_str_copy(add->arena, model->lead) : "- ";
    hf_patch patch = hf_patch_begin(document);
    hf_patch_insert_task(&patch, hf_end_of(document->text), heading,
                         item_like(add, lead, model, NULL, boxed));
    return hf_patch_apply(&patch, NULL, HF_TASK_OPEN);
}

hf_edited hf_edit_add(const hf_task_document *document, const hf_task_draft *draft) {
    hf_arena *arena = document->notation.words->arena;
    addition add = {document, draft, arena, hf_str_copy(arena, document->markdown.line_end)};
    const hf_task_section *section = draft->section ? draft->section : choose_section(&add);
    hf_edited edited = {0};
    for (int boxed = 0; boxed <= 1 && !edited.document; boxed++) {
        if (draft->parent)
            edited = add_child(&add, draft->parent, boxed);
        else if (section)
            edited = add_to_section(&add, section, boxed);
        else
            edited = add_with_heading(&add, boxed);
    }
    return edited;
}
