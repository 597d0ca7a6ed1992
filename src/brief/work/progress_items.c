/* progress_items.c: where the work stands, by the todo list and the agent's own last words. */
#include "base/text.h"
#include "brief/work/work.h"

enum {
    LATEST_WORDS_BYTES = 600,
    EARLIER_WORDS_BYTES = 260,
    MAX_TODOS = 60
};

static void add_active_todos(const hf_work *work, hf_brief *brief) {
    for (size_t i = 0; i < work->todos.count; i++)
        if (work->todos.items[i].status == HF_TODO_ACTIVE)
            hf_brief_add(brief, (hf_brief_item){.section = HF_SECTION_PROGRESS,
                                                .rank = HF_RANK_BINDING + 40,
                                                .text = work->todos.items[i].title,
                                                .label = "in progress"});
}

static void add_pending_todos(const hf_work *work, hf_brief *brief) {
    size_t pending = 0;
    for (size_t i = 0; i < work->todos.count; i++) {
        if (work->todos.items[i].status != HF_TODO_PENDING)
            continue;
        bool is_next = pending++ == 0;
        if (pending > hf_brief_cap(brief, MAX_TODOS))
            brief->not_gathered++;
        else
            hf_brief_add(
                brief, (hf_brief_item){.section = is_next ? HF_SECTION_PROGRESS : HF_SECTION_TODOS,
                                       .rank = is_next ? HF_RANK_BINDING + 35
                                                       : HF_RANK_CURRENT + 80 - 4 * (int)pending,
                                       .text = work->todos.items[i].title,
                                       .label = is_next ? "next" : NULL});
    }
}

static bool failed_by(const hf_work *work, int64_t id) {
    for (size_t i = 0; i < work->failures.count; i++)
        if (work->failures.items[i].kind != HF_RUN_PROBE &&
            work->failures.items[i].attempts.items[0]->id < id)
            return true;
    return false;
}

/* Without the talk of failures that have passed since. */
static const char *still_true(const hf_work *work, const hf_turn *turn) {
    hf_arena *arena = &work->req->arena;
    bool were_mended = turn->checkpoint->status > 0 && !failed_by(work, turn->checkpoint->id);
    hf_strings kept = {0};
    for (size_t i = 0; i < turn->last_words.count; i++) {
        const hf_reading *sentence = &turn->last_words.items[i];
        if (!(were_mended && sentence->cues & HF_CUE_FAILING))
            hf_strings_add(arena, &kept, sentence->text);
    }
    return hf_strings_join(arena, &kept, " ");
}

static bool has_substance(const hf_turn *turn) {
    for (size_t i = 0; i < turn->last_words.count; i++)
        if (turn->last_words.items[i].stems.count > 0)
            return true;
    return false;
}

static void add_last_words(const hf_work *work, hf_brief *brief) {
    hf_arena *arena = &work->req->arena;
    const hf_turn *latest[HF_DETAILED_TURNS];
    size_t count = 0;
    for (size_t i = work->dialogue.turns.count; i-- > 0 && count < HF_DETAILED_TURNS;) {
        const hf_turn *turn = &work->dialogue.turns.items[i];
        if (turn->checkpoint && hf_work_is_live(work, turn->checkpoint) && has_substance(turn) &&
            (count == 0 || hf_work_is_recent(work, turn->checkpoint)))
            latest[count++] = turn;
    }
    for (size_t age = count; age-- > 0;) {
        const char *text = hf_text_ends(arena, hf_str_of(still_true(work, latest[age])),
                                        age ? EARLIER_WORDS_BYTES : LATEST_WORDS_BYTES);
        if (!hf_brief_says(brief, text))
            hf_brief_add(
                brief,
                (hf_brief_item){.section = HF_SECTION_PROGRESS,
                                .rank = age ? HF_RANK_USEFUL - 10 * (int)age : HF_RANK_CURRENT + 60,
                                .text = text,
                                .label = hf_format(arena, "said at the end of turn %d",
                                                   (int)latest[age]->checkpoint->turn)});
    }
}

void hf_work_add_progress(const hf_work *work, hf_brief *brief) {
    if (hf_work_is_main(work))
        add_last_words(work, brief);
    add_active_todos(work, brief);
    add_pending_todos(work, brief);
}
