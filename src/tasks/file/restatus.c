/* restatus.c: giving a task another status. The ways are tried from the most natural one on. */
#include "tasks/file/splice.h"

#include <string.h>

typedef struct {
    const hf_task_document *document;
    const hf_task *task;
    hf_task_status status;
    const char *reason;
} change;

static hf_patch begin(const change *wish) {
    hf_patch patch = hf_patch_begin(wish->document);
    patch.anchor = wish->task->block.ptr;
    return patch;
}

/* A cell or "Status:" line if there is one, else the mark before the title. */
static const hf_mark *main_mark(const hf_task *task) {
    const hf_mark *field = hf_task_mark(task, HF_MARK_FIELD);
    if (field)
        return field;
    return task->marks.count && task->marks.items[0].kind <= HF_MARK_WORD ? task->marks.items
                                                                          : NULL;
}

static void respell(hf_patch *patch, const hf_task *task, const hf_mark *mark,
                    hf_task_status status) {
    if (mark->status == status)
        return;
    hf_str spelling = hf_style_spell(patch->document, mark, status);
    if (mark->kind == HF_MARK_FIELD && task->table)
        hf_patch_replace(patch, mark->whole,
                         hf_style_cell(task->table, patch->arena, mark->whole, spelling));
    else
        hf_patch_replace(patch, mark->text, spelling);
}

/* The main mark says `status`, a box beside it agrees, and the other marks go. */
static void set_marks(hf_patch *patch, const hf_task *task, hf_task_status status) {
    const hf_mark *main = main_mark(task);
    for (size_t i = 0; i < task->marks.count; i++) {
        const hf_mark *mark = &task->marks.items[i];
        if (mark == main)
            respell(patch, task, mark, status);
        else if (mark->kind == HF_MARK_BOX || mark->kind == HF_MARK_FIELD)
            respell(patch, task, mark, status == HF_TASK_DONE ? status : HF_TASK_OPEN);
        else
            hf_patch_replace(patch, mark->whole, hf_str_of(""));
    }
}

static void add_note(hf_patch *patch, const change *wish) {
    hf_str example = hf_style_example(wish->document, HF_MARK_NOTE, wish->status);
    const char *name =
        wish->status == HF_TASK_ACTIVE ? "in progress" : hf_task_status_name(wish->status);
    const char *note = hf_format(patch->arena, " (%s%s%s)", name, wish->reason ? ": " : "",
                                 hf_or(wish->reason, ""));
    bool follows_example = !wish->reason && hf_str_starts(example, " ");
    hf_patch_replace(patch, (hf_str){hf_end_of(wish->task->text), 0},
                     follows_example ? example : hf_str_of(note));
}

/* "[!]" and "[>]" are written only where the file has them: few viewers draw them as boxes. */
static hf_edited by_mark(const change *wish) {
    const hf_mark *mark = main_mark(wish->task);
    bool is_rare = wish->status == HF_TASK_BLOCKED || wish->status == HF_TASK_DEFERRED;
    if (!mark || (mark->kind == HF_MARK_BOX && is_rare &&
                  !hf_style_example(wish->document, HF_MARK_BOX, wish->status).ptr))
        return (hf_edited){0};
    hf_patch patch = begin(wish);
    set_marks(&patch, wish->task, wish->status);
    if (wish->reason && mark->kind != HF_MARK_FIELD)
        add_note(&patch, wish);
    return hf_patch_apply(&patch, wish->task, wish->status);
}

static hf_edited by_removing_marks(const change *wish) {
    if (main_mark(wish->task) || wish->task->marks.count == 0 || wish->reason)
        return (hf_edited){0};
    hf_patch patch = begin(wish);
    set_marks(&patch, wish->task, HF_TASK_OPEN);
    return hf_patch_apply(&patch, wish->task, wish->status);
}

static bool fits_beside(const hf_task *task, const hf_task *neighbour) {
    if (!neighbour)
        return task->form != HF_FORM_ROW;
    return task->form == neighbour->form &&
           (!task->table ||
            hf_str_equal(task->table->header->text, neighbour->table->header->text));
}

/* The task's lines, with the bullet of its new neighbour and without a status of their own. */
static hf_str moved_lines(const change *wish, const hf_task *neighbour) {
    const hf_task *task = wish->task;
    hf_patch inner = begin(wish);
    if (neighbour && task->form == HF_FORM_ITEM && neighbour->lead.len == task->lead.len)
        hf_patch_replace(&inner, task->lead,
                         hf_str_of(hf_style_next_lead(wish->document, neighbour)));
    set_marks(&inner, task, wish->status == HF_TASK_DONE ? HF_TASK_DONE : HF_TASK_OPEN);
    if (wish->reason)
        add_note(&inner, wish);
    return hf_patch_text(&inner, task->block);
}

static hf_edited by_moving(const change *wish) {
    const hf_task_document *document = wish->document;
    const hf_task *task = wish->task;
    const hf_task_section *section = hf_style_section(document, wish->status);
    if (!section || task->parent || task->section->role != HF_UNDER_STATUS ||
        task->section->status == wish->status)
        return (hf_edited){0};
    const hf_task *neighbour = hf_style_last_in(document, section);
    hf_str lines = fits_beside(task, neighbour) ? moved_lines(wish, neighbour) : (hf_str){0};
    if (lines.len == 0)
        return (hf_edited){0};
    hf_patch patch = begin(wish);
    const char *line_end = hf_str_copy(patch.arena, document->markdown.line_end);
    hf_str removed = task->block;
    /* A last line without a line end takes the one before it along. */
    if (!hf_str_ends(removed, "\n") && !hf_str_ends(removed, "\r") &&
        hf_str_ends(hf_between(document->text.ptr, removed.ptr), line_end))
        removed = hf_between(removed.ptr - strlen(line_end), hf_end_of(removed));
    hf_patch_replace(&patch, removed, hf_str_of(""));
    if (neighbour)
        hf_patch_insert_task(&patch, hf_end_of(neighbour->block), hf_style_gap(document, neighbour),
                             lines);
    else
        hf_patch_insert_first_task(&patch, section, lines);
    return hf_patch_apply(&patch, task, wish->status);
}

/* A plain item is finished the way that the file's others were, and else with a box. */
static hf_edited by_adding_mark(const change *wish) {
    const hf_task *task = wish->task;
    if (main_mark(task) || wish->status != HF_TASK_DONE || wish->reason ||
        hf_style_example(wish->document, HF_MARK_NOTE, HF_TASK_DONE).ptr)
        return (hf_edited){0};
    hf_patch patch = begin(wish);
    set_marks(&patch, task, HF_TASK_OPEN);
    hf_str sign = hf_style_example(wish->document, HF_MARK_SYMBOL, HF_TASK_DONE);
    if (!sign.ptr && hf_style_example(wish->document, HF_MARK_STRIKE, HF_TASK_DONE).ptr) {
        hf_patch_replace(&patch, (hf_str){task->text.ptr, 0}, hf_str_of("~~"));
        hf_patch_replace(&patch, (hf_str){hf_end_of(task->text), 0}, hf_str_of("~~"));
    } else if (sign.ptr || task->form == HF_FORM_ITEM) {
        sign = sign.ptr ? sign : wish->document->notation.words->boxes[HF_TASK_DONE];
        hf_patch_replace(&patch, (hf_str){task->text.ptr, 0},
                         hf_str_of(hf_format(patch.arena, "%.*s ", HF_STR_ARG(sign))));
    }
    return hf_patch_apply(&patch, task, wish->status);
}

static hf_edited by_note(const change *wish) {
    hf_patch patch = begin(wish);
    set_marks(&patch, wish->task, wish->status == HF_TASK_DONE ? HF_TASK_DONE : HF_TASK_OPEN);
    add_note(&patch, wish);
    return hf_patch_apply(&patch, wish->task, wish->status);
}

hf_edited hf_edit_status(const hf_task_document *document, const hf_task *task,
                         hf_task_status status, const char *reason) {
    static hf_edited (*const ways[])(const change *) = {by_mark, by_removing_marks, by_moving,
                                                        by_adding_mark, by_note};
    change wish = {document, task, status, reason};
    hf_edited edited = {0};
    for (size_t i = 0; i < HF_COUNT(ways) && !edited.document; i++)
        edited = ways[i](&wish);
    /* A reason that would not read back is left to the history. */
    return edited.document || !reason ? edited : hf_edit_status(document, task, status, NULL);
}
