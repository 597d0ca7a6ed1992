/* choose.c: which items and headings are tasks. A mark settles it; a plain bullet goes by the
 * company that it keeps. */
#include "tasks/file/reading.h"

#include <string.h>

typedef struct {
    size_t marked;
    size_t plain;
    size_t with_verb;
} list_counts;

typedef struct {
    const hf_task_words *words;
    list_counts *lists;
    bool marks_open_tasks; /* So what has no mark is likely something else. */
    bool has_open_heading;
} company;

static bool is_marked(const hf_candidate *candidate) {
    return candidate->task.marks.count > 0;
}

static bool opens_with_verb(const company *file, const hf_candidate *candidate) {
    return hf_words_open_with_verb(file->words, hf_str_of(candidate->task.title));
}

static company survey(const hf_task_document *document, const hf_candidates *candidates) {
    company file = {.words = document->notation.words};
    file.lists = HF_NEW(file.words->arena, list_counts, document->markdown.lines.count + 1);
    for (size_t i = 0; i < document->sections.count; i++) {
        const hf_task_section *section = document->sections.items[i];
        file.has_open_heading |=
            section->role == HF_UNDER_STATUS && section->status == HF_TASK_OPEN;
    }
    for (size_t i = 0; i < candidates->count; i++) {
        const hf_candidate *candidate = candidates->items[i];
        const hf_task *task = &candidate->task;
        if (is_marked(candidate) && task->marks.items[0].status == HF_TASK_OPEN &&
            task->marks.items[0].kind != HF_MARK_NOTE && task->section->role != HF_UNDER_LEGEND)
            file.marks_open_tasks = true;
        if (task->form != HF_FORM_ITEM ||
            (candidate->parent && candidate->parent->task.form == HF_FORM_ITEM))
            continue;
        list_counts *list = &file.lists[candidate->list];
        list->marked += is_marked(candidate);
        list->plain += !is_marked(candidate);
        list->with_verb += !is_marked(candidate) && opens_with_verb(&file, candidate);
    }
    return file;
}

/* "None", "Note: …", a bare link or "_nothing yet_". */
static bool is_remark(const company *file, const hf_task *task) {
    hf_str key = hf_str_of(task->key);
    hf_str text = task->text;
    hf_str value = {0};
    bool is_link = (hf_str_starts(text, "http") && hf_str_find(text, " ") == HF_NOT_FOUND) ||
                   (hf_str_starts(text, "[") && hf_str_find(text, "](#") != HF_NOT_FOUND);
    bool is_placeholder = hf_str_among(key, "none empty tbd") || hf_str_is(key, "n a") ||
                          hf_str_starts(key, "nothing") || hf_str_starts(key, "none ") ||
                          (hf_str_starts(key, "no ") && hf_str_ends(key, " yet"));
    return is_link || is_placeholder || hf_str_starts(key, "see ") ||
           hf_field_split(file->words, text, &value) & (HF_WORD_NOTES | HF_WORD_OTHER_FIELD);
}

/* "Backend:" with items below it only names them. */
static bool is_group(const company *file, const hf_candidate *candidate) {
    const hf_task *task = &candidate->task;
    if (!candidate->has_children || task->written_id)
        return false;
    if (candidate->as_heading || hf_ends(task->title, ":"))
        return true;
    const char *space = strchr(task->key, ' ');
    bool is_short = !space || !strchr(space + 1, ' ');
    return (is_short || candidate->has_marked_children) && !opens_with_verb(file, candidate);
}

static bool is_plain_task(const company *file, const hf_candidate *candidate) {
    const hf_task_section *section = candidate->task.section;
    if (candidate->is_quoted || section->role == HF_UNDER_NOTES ||
        is_remark(file, &candidate->task) || is_group(file, candidate))
        return false;
    const hf_candidate *parent = candidate->parent;
    if (parent && parent->is_task)
        return parent->task.form == HF_FORM_ITEM && !file->marks_open_tasks &&
               !hf_task_mark(&parent->task, HF_MARK_BOX) && opens_with_verb(file, candidate);
    if (parent && parent->task.form == HF_FORM_ITEM &&
        (!is_group(file, parent) || (parent->parent && parent->parent->is_task)))
        return false;
    const list_counts *list = &file->lists[candidate->list];
    if (candidate->task.written_id)
        return true;
    if (list->marked > 0 && file->marks_open_tasks)
        return opens_with_verb(file, candidate);
    if (section->role != HF_UNDER_NEUTRAL || list->marked > 0 ||
        (!file->marks_open_tasks && !file->has_open_heading))
        return true;
    bool is_preamble = section->is_top || (section->level > 6 && section->parent->is_top);
    return !is_preamble && list->with_verb * 2 > list->plain;
}

/* A heading with items below it is a task only if something says so outright. */
static bool is_heading_task(const company *file, const hf_candidate *candidate) {
    const hf_task *task = &candidate->task;
    const hf_task_section *section = task->section;
    if (section->is_top || section->level > 6)
        return false;
    if (hf_task_mark(task, HF_MARK_BOX) || task->written_id)
        return true;
    if (hf_task_mark(task, HF_MARK_FIELD))
        return !candidate->has_marked_children || section->giver != section;
    if (candidate->has_children || hf_words_classify(file->words, hf_str_of(task->title)))
        return false;
    if (is_marked(candidate))
        return strchr(task->key, ' ') && opens_with_verb(file, candidate);
    return section->role == HF_UNDER_STATUS && section->giver != section &&
           opens_with_verb(file, candidate);
}

void hf_choose_tasks(const hf_task_document *document, const hf_candidates *candidates) {
    company file = survey(document, candidates);
    for (size_t i = 0; i < candidates->count; i++) {
        hf_candidate *candidate = candidates->items[i];
        const hf_task *task = &candidate->task;
        if (task->form == HF_FORM_ROW || hf_empty(task->key) ||
            task->section->role == HF_UNDER_LEGEND)
            continue;
        bool is_sure = is_marked(candidate) && (task->marks.items[0].kind <= HF_MARK_WORD ||
                                                task->section->role != HF_UNDER_NOTES);
        if (task->form == HF_FORM_HEADING)
            candidate->is_task = is_heading_task(&file, candidate);
        else
            candidate->is_task = is_sure || is_plain_task(&file, candidate);
    }
}
