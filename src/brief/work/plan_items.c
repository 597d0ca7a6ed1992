/* plan_items.c: the steps of the approved plan that are not known to be done. */
#include "base/text.h"
#include "brief/work/work.h"
#include "journal/prompt.h"

enum {
    STEP_BYTES = 260,
    PROSE_BYTES = 900,
    MAX_STEPS = 40
};

/* A plan's steps are the lines of the first of these forms that it has. */
typedef enum {
    NUMBERED_HEADING,
    NUMBERED,
    BULLET,
    PROSE
} form;

typedef struct {
    form form;
    hf_str text;
    bool is_ticked;
} plan_line;

typedef HF_LIST(plan_line) plan_lines;

static plan_line read_line(hf_str line) {
    hf_str text = hf_str_trim(line);
    bool is_nested = text.ptr - line.ptr >= 2;
    bool is_heading = hf_str_starts(text, "#");
    while (hf_str_starts(text, "#"))
        text = hf_str_trim(hf_str_from(text, 1));
    plan_line read = {.form = PROSE, .text = hf_without_list_marker(text)};
    hf_str marker = hf_str_slice(text, 0, (size_t)(read.text.ptr - text.ptr));
    bool is_numbered = marker.len > 0 && hf_is_digit(marker.ptr[0]);
    read.is_ticked = hf_str_find_nocase(marker, "[x]") != HF_NOT_FOUND;
    if (is_heading && (is_numbered || hf_str_starts_nocase(text, "step ") ||
                       hf_str_starts_nocase(text, "phase ")))
        read.form = NUMBERED_HEADING;
    else if (!is_heading && !is_nested && marker.len > 0)
        read.form = is_numbered ? NUMBERED : BULLET;
    return read;
}

static plan_lines read_steps(hf_arena *arena, const char *plan) {
    plan_lines steps = {0};
    bool in_code = false;
    for (hf_str rest = hf_str_of(plan), line; hf_str_next_line(&rest, &line);) {
        in_code ^= hf_str_starts(hf_str_trim(line), "```");
        plan_line read = read_line(line);
        if (in_code || read.form == PROSE || (steps.count > 0 && read.form > steps.items[0].form))
            continue;
        if (steps.count > 0 && read.form < steps.items[0].form)
            steps.count = 0;
        *HF_PUSH(arena, &steps) = read;
    }
    return steps;
}

/* An open todo tells the step already, and a finished one settles it. */
static bool is_a_todo(const hf_readings *todos, const hf_stems *step) {
    for (size_t i = 0; i < todos->count; i++) {
        double of_step = hf_stems_cover(step, &todos->items[i].stems);
        double of_todo = hf_stems_cover(&todos->items[i].stems, step);
        if ((of_step >= 0.75 && of_todo >= 0.5) || (of_todo >= 0.75 && of_step >= 0.4))
            return true;
    }
    return false;
}

static bool was_reported_done(const hf_work *work, const hf_entry *plan, const hf_stems *step,
                              size_t number) {
    const char *by_number = hf_format(&work->req->arena, "step %zu ", number);
    for (size_t i = 0; i < work->dialogue.turns.count; i++) {
        const hf_turn *turn = &work->dialogue.turns.items[i];
        for (size_t j = 0;
             turn->checkpoint && turn->checkpoint->id > plan->id && j < turn->last_words.count;
             j++) {
            const hf_reading *sentence = &turn->last_words.items[j];
            bool says_done =
                sentence->cues & (HF_CUE_FINISHED | HF_CUE_DID) &&
                !(sentence->cues & (HF_CUE_UNFINISHED | HF_CUE_FAILING | HF_CUE_DEAD_END));
            if (says_done &&
                (hf_stems_cover(step, &sentence->stems) >= 0.6 ||
                 hf_str_find_nocase(hf_str_of(sentence->text), by_number) != HF_NOT_FOUND))
                return true;
        }
    }
    return false;
}

static void add_steps(const hf_work *work, hf_brief *brief, const hf_entry *plan) {
    hf_arena *arena = &work->req->arena;
    hf_brief_item item = {.section = HF_SECTION_PLAN, .rank = HF_RANK_CURRENT + 50};
    plan_lines steps = read_steps(arena, plan->subject);
    if (steps.count == 0) {
        item.text = hf_text_clip(arena, hf_str_of(plan->subject), PROSE_BYTES);
        hf_brief_add(brief, item);
        return;
    }
    size_t listed = HF_MIN(steps.count, hf_brief_cap(brief, MAX_STEPS));
    hf_readings todos = {0};
    for (size_t i = 0; i < work->todos.count; i++)
        *HF_PUSH(arena, &todos) = hf_cues_read(&work->cues, work->todos.items[i].title);
    for (size_t i = 0; i < listed; i++) {
        item.text = hf_text_clip(arena, steps.items[i].text, STEP_BYTES);
        hf_stems stems = hf_cues_read(&work->cues, item.text).stems;
        if (steps.items[i].is_ticked || is_a_todo(&todos, &stems) ||
            was_reported_done(work, plan, &stems, i + 1))
            continue;
        item.label = hf_format(arena, "step %zu", i + 1);
        hf_brief_add(brief, item);
        item.rank -= 10;
    }
    brief->not_gathered += steps.count - listed;
}

void hf_work_add_plan(const hf_work *work, hf_brief *brief) {
    for (size_t i = 0; i < work->entries.count; i++) {
        const hf_entry *entry = &work->entries.items[i];
        if (hf_equal(entry->kind, HF_ENTRY_PLAN) && hf_work_is_live(work, entry))
            add_steps(work, brief, entry);
    }
}
