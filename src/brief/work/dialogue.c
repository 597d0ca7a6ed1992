#include "brief/work/dialogue.h"

#include "journal/prompt.h"

enum {
    MAX_LAST_SENTENCES = 40
};

typedef struct {
    const hf_cues *cues;
    hf_dialogue dialogue;
    HF_LIST(hf_remark *) limits;
    hf_stems goal_stems;
    bool goal_is_weak;     /* It stands in until a real request comes. */
    bool agent_said_done;  /* In the latest turn, of anything at all. */
    bool agent_named_goal; /* Those words were in the goal's own turn, or shared one with it. */
} reader;

static bool has(const hf_reading *reading, unsigned cues) {
    return (reading->cues & cues) != 0;
}

static hf_remark classify(hf_reading reading, int64_t turn) {
    hf_remark remark = {.reading = reading, .turn = turn};
    bool opens_with_action = reading.opening & HF_CUE_ACTION;
    bool only_asks = reading.is_question && !(reading.opening & (HF_CUE_ACTION | HF_CUE_LIMIT));
    if (only_asks || reading.stems.count == 0)
        return remark;
    bool steers = has(&reading, HF_CUE_ABANDON | HF_CUE_GOAL | HF_CUE_RELEASE);
    remark.is_limit = !steers && (has(&reading, HF_CUE_LIMIT) ||
                                  (has(&reading, HF_CUE_CONDITION) && opens_with_action));
    bool only_closes = has(&reading, HF_CUE_ABANDON | HF_CUE_ACCEPTED | HF_CUE_RELEASE) &&
                       !has(&reading, HF_CUE_ACTION | HF_CUE_GOAL);
    bool asks_in_passive = has(&reading, HF_CUE_NEEDED) && has(&reading, HF_CUE_WORKED_ON);
    remark.is_request = opens_with_action || asks_in_passive ||
                        (!remark.is_limit && !only_closes && reading.stems.count >= 2);
    return remark;
}

static void add_turn(reader *in, const hf_entry *prompt) {
    hf_arena *arena = in->cues->arena;
    hf_turn turn = {.prompt = prompt};
    hf_strings sentences = hf_prompt_sentences(arena, prompt->subject);
    for (size_t i = 0; i < sentences.count; i++)
        *HF_PUSH(arena, &turn.remarks) =
            classify(hf_cues_read(in->cues, sentences.items[i]), prompt->turn);
    *HF_PUSH(arena, &in->dialogue.turns) = turn;
}

/* "Add refunds, and never use floats" still asks for refunds once it has become a rule. */
static bool asks_for_more(const hf_reading *sentence) {
    return sentence->opening & HF_CUE_ACTION && has(sentence, HF_CUE_JOINT);
}

static void note_owner(const reader *in, hf_turn *turn, const hf_entry *entry) {
    hf_stems taken = hf_cues_read(in->cues, hf_or(entry->subject, "")).stems;
    for (size_t i = 0; i < turn->remarks.count; i++) {
        hf_remark *remark = &turn->remarks.items[i];
        /* A memory that is only part of a sentence does not stand for the rest of it. */
        remark->has_owner |= hf_stems_cover(&remark->reading.stems, &taken) >= 0.8;
        remark->is_request &= !remark->has_owner || asks_for_more(&remark->reading);
    }
}

static bool is_users_memory(const hf_entry *entry) {
    return entry->status &&
           (hf_equal(entry->kind, HF_ENTRY_DECISION) || hf_equal(entry->kind, HF_ENTRY_MEMORY));
}

static void collect_turns(reader *in, const hf_entries *entries) {
    for (size_t i = 0; i < entries->count; i++) {
        const hf_entry *entry = &entries->items[i];
        size_t count = in->dialogue.turns.count;
        hf_turn *turn = count ? &in->dialogue.turns.items[count - 1] : NULL;
        if (hf_equal(entry->kind, HF_ENTRY_PROMPT) || hf_equal(entry->kind, HF_ENTRY_FEEDBACK)) {
            add_turn(in, entry);
        } else if (turn && hf_equal(entry->kind, HF_ENTRY_CHECKPOINT)) {
            hf_strings sentences = hf_prompt_sentences(in->cues->arena, entry->subject);
            sentences.count = HF_MIN(sentences.count, MAX_LAST_SENTENCES);
            turn->checkpoint = entry;
            turn->last_words = hf_cues_read_all(in->cues, sentences);
        } else if (turn && (hf_equal(entry->kind, HF_ENTRY_RULE) ||
                            hf_equal(entry->kind, HF_ENTRY_TASK) || is_users_memory(entry))) {
            note_owner(in, turn, entry);
        }
    }
}

/* How well a later remark lifts or restates a limit; 0 if it does not. */
static double withdrawal(const hf_remark *later, const hf_remark *limit) {
    const hf_stems *old = &limit->reading.stems;
    const hf_stems *new = &later->reading.stems;
    double of_old = hf_stems_cover(old, new);
    double of_new = hf_stems_cover(new, old);
    double needed = has(&later->reading, HF_CUE_REVISION) ? 0.6 : 1;
    bool withdraws = later->is_limit && of_old >= needed && of_new >= needed;
    if (has(&later->reading, HF_CUE_RELEASE) && !later->reading.is_question)
        withdraws =
            (of_old >= 0.6 || of_new >= 0.6) && (hf_stems_shared(old, new) >= 2 || of_new == 1);
    return withdraws ? of_new : 0;
}

/* Limits on different things can be worded alike, so only the closest ones go. */
static void withdraw_closest(reader *in, const hf_remark *later, size_t earlier) {
    double best = 0;
    for (size_t i = 0; i < earlier; i++)
        best = HF_MAX(best, withdrawal(later, in->limits.items[i]));
    for (size_t i = 0; best > 0 && i < earlier; i++)
        in->limits.items[i]->is_withdrawn |= withdrawal(later, in->limits.items[i]) >= best;
}

static void follow_limits(reader *in, hf_turn *turn) {
    size_t earlier = in->limits.count;
    for (size_t i = 0; i < turn->remarks.count; i++) {
        hf_remark *remark = &turn->remarks.items[i];
        if (remark->is_limit || has(&remark->reading, HF_CUE_RELEASE))
            withdraw_closest(in, remark, earlier);
        if (remark->is_limit)
            *HF_PUSH(in->cues->arena, &in->limits) = remark;
    }
}

bool hf_turn_has_request(const hf_turn *turn) {
    for (size_t i = 0; i < turn->remarks.count; i++)
        if (turn->remarks.items[i].is_request)
            return true;
    return false;
}

/* The sentence that says what the turn asks for; NULL if it asks for nothing. */
static const hf_reading *main_sentence(const hf_turn *turn) {
    const hf_reading *found = NULL;
    for (size_t i = 0; i < turn->remarks.count; i++) {
        const hf_remark *remark = &turn->remarks.items[i];
        if (remark->is_request && has(&remark->reading, HF_CUE_ACTION))
            return &remark->reading;
        if (!found && remark->is_request)
            found = &remark->reading;
    }
    return found;
}

static void end_goal(reader *in, const hf_turn *at, bool reached) {
    hf_dialogue *dialogue = &in->dialogue;
    if (!dialogue->goal)
        return;
    if (reached)
        *HF_PUSH(in->cues->arena, &dialogue->finished) = dialogue->goal;
    else
        dialogue->dropped_at_id = at->prompt->id;
    /* A limit inside a request ends with it; one that stands alone holds for the session. */
    for (size_t i = 0; i < in->limits.count; i++)
        in->limits.items[i]->is_withdrawn |= in->limits.items[i]->is_request;
    dialogue->goal = NULL;
    dialogue->goal_looks_done = false;
    dialogue->live_from_id = at->prompt->id;
}

static bool names_goal(const reader *in, const hf_reading *sentence) {
    return hf_stems_shared(&sentence->stems, &in->goal_stems) >= 2 ||
           hf_stems_cover(&sentence->stems, &in->goal_stems) >= 0.5;
}

bool hf_reading_finishes(const hf_reading *sentence, const hf_stems *subject) {
    if (sentence->is_question || has(sentence, HF_CUE_UNFINISHED | HF_CUE_DEAD_END))
        return false;
    double cover = hf_stems_cover(subject, &sentence->stems);
    return (has(sentence, HF_CUE_FINISHED | HF_CUE_ACCEPTED) && cover >= 0.33) ||
           (has(sentence, HF_CUE_DID) && cover >= 0.6);
}

/* "That's done" or "forget that" may be about a side request instead of the goal. */
static bool points_at_goal(const reader *in, const hf_turn *turn, const hf_reading *sentence) {
    if (names_goal(in, sentence))
        return true;
    bool names_something_else = has(sentence, HF_CUE_ABANDON_NAMED) && sentence->stems.count > 0 &&
                                !has(sentence, HF_CUE_ACTION);
    for (const hf_turn *between = turn - 1; between > in->dialogue.goal; between--)
        if (hf_turn_has_request(between) || between->remarks.count == 0)
            return hf_turn_has_request(turn) && !names_something_else;
    return !names_something_else || hf_turn_has_request(turn);
}

static void follow_closing_words(reader *in, const hf_turn *turn) {
    for (size_t i = 0; in->dialogue.goal && i < turn->remarks.count; i++) {
        const hf_reading *sentence = &turn->remarks.items[i].reading;
        bool accepts = has(sentence, HF_CUE_ACCEPTED) && !has(sentence, HF_CUE_LIMIT);
        bool is_settled = in->dialogue.goal_looks_done || in->agent_said_done;
        if (sentence->is_question)
            continue;
        if (has(sentence, HF_CUE_GOAL) && hf_turn_has_request(turn) &&
            hf_stems_cover(&sentence->stems, &in->goal_stems) < 1)
            end_goal(in, turn, is_settled);
        else if (has(sentence, HF_CUE_ABANDON) && points_at_goal(in, turn, sentence))
            end_goal(in, turn, false);
        else if ((accepts && (names_goal(in, sentence) ||
                              (turn - 1 == in->dialogue.goal && hf_turn_has_request(turn)))) ||
                 (accepts && in->dialogue.goal_looks_done) ||
                 (!has(sentence, HF_CUE_LIMIT | HF_CUE_ACTION) && names_goal(in, sentence) &&
                  hf_reading_finishes(sentence, &in->goal_stems)))
            end_goal(in, turn, true);
    }
}

static bool moves_on(const reader *in, const hf_turn *turn) {
    const hf_reading *request = main_sentence(turn);
    bool praises = false;
    for (size_t i = 0; i < turn->remarks.count; i++)
        praises |= has(&turn->remarks.items[i].reading, HF_CUE_PRAISE);
    bool is_settled =
        in->dialogue.goal_looks_done || (praises && in->agent_said_done && in->agent_named_goal);
    bool points_back = has(request, HF_CUE_FOLLOW_UP) && request->stems.count <= 4;
    bool objects = names_goal(in, request) && !praises && !has(request, HF_CUE_ACTION);
    return is_settled && !points_back && !objects;
}

static void follow_prompt(reader *in, const hf_turn *turn) {
    hf_dialogue *dialogue = &in->dialogue;
    if (hf_equal(turn->prompt->kind, HF_ENTRY_FEEDBACK))
        return;
    follow_closing_words(in, turn);
    if (!hf_turn_has_request(turn))
        return;
    if (dialogue->goal && moves_on(in, turn))
        end_goal(in, turn, true);
    dialogue->goal_looks_done = false;
    const hf_reading *request = main_sentence(turn);
    bool is_weak = request->opening & HF_CUE_SURVEY && !has(request, HF_CUE_ACTION);
    if (dialogue->goal && (!in->goal_is_weak || is_weak))
        return;
    dialogue->goal = turn;
    in->goal_is_weak = is_weak;
    in->goal_stems = request->stems;
}

static void follow_last_words(reader *in, hf_turn *turn) {
    unsigned cues = 0;
    bool finishes_goal = false;
    in->agent_named_goal = turn == in->dialogue.goal;
    const hf_reading *request = main_sentence(turn);
    for (size_t i = 0; i < turn->last_words.count; i++) {
        const hf_reading *sentence = &turn->last_words.items[i];
        cues |= sentence->cues;
        in->agent_named_goal |= has(sentence, HF_CUE_FINISHED | HF_CUE_ACCEPTED) &&
                                hf_stems_shared(&sentence->stems, &in->goal_stems) > 0;
        finishes_goal |= hf_reading_finishes(sentence, &in->goal_stems);
        turn->was_carried_out |= request && hf_reading_finishes(sentence, &request->stems);
    }
    bool goes_on = cues & HF_CUE_UNFINISHED;
    in->agent_said_done =
        !goes_on && cues & (HF_CUE_FINISHED | HF_CUE_ALL_FINISHED | HF_CUE_ACCEPTED | HF_CUE_DID);
    /* A bare "done" answers an order, but does not dispose of something that the user stated. */
    bool was_an_order = request && has(request, HF_CUE_ACTION | HF_CUE_SURVEY);
    turn->was_carried_out =
        !goes_on && (turn->was_carried_out || (was_an_order && in->agent_said_done));
    finishes_goal |= in->agent_named_goal && cues & HF_CUE_ALL_FINISHED;
    /* The checkpoint's status counts what was still open: todos and failing checks. */
    if (in->dialogue.goal && finishes_goal && !goes_on && turn->checkpoint->status == 0)
        in->dialogue.goal_looks_done = true;
}

hf_dialogue hf_dialogue_read(const hf_cues *cues, const hf_entries *entries) {
    reader in = {.cues = cues};
    collect_turns(&in, entries);
    for (size_t i = 0; i < in.dialogue.turns.count; i++) {
        hf_turn *turn = &in.dialogue.turns.items[i];
        follow_prompt(&in, turn);
        follow_limits(&in, turn);
        in.agent_said_done = false;
        if (turn->checkpoint)
            follow_last_words(&in, turn);
    }
    return in.dialogue;
}

bool hf_remark_holds(const hf_remark *remark) {
    return remark->is_request || !(remark->is_withdrawn || remark->has_owner);
}

const char *hf_turn_text(hf_arena *arena, const hf_turn *turn) {
    hf_strings kept = {0};
    for (size_t i = 0; i < turn->remarks.count; i++) {
        const hf_remark *remark = &turn->remarks.items[i];
        if (hf_remark_holds(remark))
            hf_strings_add(arena, &kept, remark->reading.text);
    }
    return hf_strings_join(arena, &kept, " ");
}
