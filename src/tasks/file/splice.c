#include "tasks/file/splice.h"

#include "base/id.h"

hf_patch hf_patch_begin(const hf_task_document *document) {
    return (hf_patch){.document = document, .arena = document->notation.words->arena};
}

void hf_patch_replace(hf_patch *patch, hf_str old, hf_str text) {
    *HF_PUSH(patch->arena, &patch->splices) = (hf_splice){old, text};
}

static bool ends_line(hf_str text) {
    return hf_str_ends(text, "\n") || hf_str_ends(text, "\r");
}

void hf_patch_insert_task(hf_patch *patch, const char *at, const char *before, hf_str lines) {
    const hf_task_document *document = patch->document;
    hf_str line_end = document->markdown.line_end;
    hf_str above = hf_str_skip_bom(hf_between(document->text.ptr, at));
    bool lacks_line_end = above.len > 0 && !ends_line(above);
    hf_buf text = {.arena = patch->arena};
    if (lacks_line_end)
        hf_buf_add(&text, line_end);
    hf_buf_puts(&text, before);
    patch->anchor = at;
    patch->shift = text.len;
    while (ends_line(lines))
        lines.len--;
    hf_buf_add(&text, lines);
    if (!lacks_line_end)
        hf_buf_add(&text, line_end);
    hf_patch_replace(patch, (hf_str){at, 0}, hf_buf_str(&text));
}

void hf_patch_insert_first_task(hf_patch *patch, const hf_task_section *section, hf_str lines) {
    const hf_task_document *document = patch->document;
    const char *line_end = hf_str_copy(patch->arena, document->markdown.line_end);
    const char *at = hf_style_section_end(document, section);
    const char *gap = at == hf_str_skip_bom(document->text).ptr ? "" : line_end;
    /* A section that was emptied still has the blank lines from around its items. */
    if (hf_str_starts(hf_between(at, hf_end_of(document->text)),
                      hf_format(patch->arena, "%s%s", line_end, line_end)) ||
        hf_str_is(hf_between(at, hf_end_of(document->text)), line_end)) {
        at += document->markdown.line_end.len;
        gap = "";
    }
    hf_patch_insert_task(patch, at, gap, lines);
}

static int by_place(const void *a, const void *b) {
    const hf_str *first = &((const hf_splice *)a)->old;
    const hf_str *second = &((const hf_splice *)b)->old;
    if (first->ptr != second->ptr)
        return first->ptr < second->ptr ? -1 : 1;
    return (first->len > second->len) - (first->len < second->len);
}

static bool is_within(const hf_task *task, const hf_task *ancestor) {
    while (task && task != ancestor)
        task = task->parent;
    return task != NULL;
}

/* Sums up the tasks in any order. What is nested in the edited one may follow its status. */
static uint64_t digest_others(const hf_task_document *document, const hf_task *edited) {
    uint64_t sum = 0;
    for (size_t i = 0; i < document->tasks.count; i++) {
        const hf_task *task = document->tasks.items[i];
        bool may_follow = task->marks.count == 0 && is_within(task, edited);
        if (task != edited)
            sum += hf_hash(hf_str_of(task->title), may_follow ? UINT64_MAX : task->status);
    }
    return sum;
}

hf_str hf_patch_text(hf_patch *patch, hf_str range) {
    HF_SORT(&patch->splices, by_place);
    hf_buf text = {.arena = patch->arena};
    const char *copied = range.ptr;
    for (size_t i = 0; i < patch->splices.count; i++) {
        const hf_splice *splice = &patch->splices.items[i];
        if (splice->old.ptr < copied || hf_end_of(splice->old) > hf_end_of(range))
            return hf_str_of("");
        hf_buf_add(&text, hf_between(copied, splice->old.ptr));
        hf_buf_add(&text, splice->text);
        copied = hf_end_of(splice->old);
    }
    hf_buf_add(&text, hf_between(copied, hf_end_of(range)));
    return hf_buf_str(&text);
}

hf_edited hf_patch_apply(hf_patch *patch, const hf_task *changed, hf_task_status wanted) {
    const hf_task_document *old = patch->document;
    size_t start = (size_t)(patch->anchor - old->text.ptr) + patch->shift;
    for (size_t i = 0; i < patch->splices.count; i++)
        if (patch->splices.items[i].old.ptr < patch->anchor)
            start += patch->splices.items[i].text.len - patch->splices.items[i].old.len;
    hf_task_document *document =
        hf_task_document_read(old->notation.words, hf_patch_text(patch, old->text));
    for (size_t i = 0; i < document->tasks.count; i++) {
        hf_task *task = document->tasks.items[i];
        if ((size_t)(task->block.ptr - document->text.ptr) == start && task->status == wanted &&
            (!changed || hf_equal(task->key, changed->key)) &&
            digest_others(document, task) == digest_others(old, changed))
            return (hf_edited){document, task};
    }
    return (hf_edited){0};
}
