/* memory_step.c: capture without being asked, and the daily upkeep. */
#include "hooks/hook.h"

#include "base/id.h"
#include "base/text.h"
#include "journal/journal.h"
#include "journal/session.h"
#include "memory/capture.h"
#include "memory/fix.h"
#include "memory/health.h"
#include "memory/remember.h"
#include "memory/upkeep.h"
#include "scan/injection.h"

enum {
    MAX_FIXES_PER_CONTEXT = 3,
    MAX_NOTICE_BYTES = 120
};

static hf_status start_session(hf_hook *hook) {
    hf_req *req = hook->req;
    if (hook->event->start == HF_START_COMPACT || hook->is_replay)
        return HF_OK;
    if (!hf_db_drops_writes(hook->db)) {
        HF_CHECK(hf_upkeep_daily(req, hook->db));
        hf_db *user_db = hf_req_user_db(req, false);
        /* A fault there must not undo the project's upkeep. */
        if (user_db && hf_upkeep_daily(req, user_db) != HF_OK)
            hf_db_clear_error(user_db);
    }
    const char *line = hf_health_line(req, hook->db);
    if (line)
        hf_hook_tell_user(hook, line);
    return HF_OK;
}

static hf_status keep(hf_hook *hook, hf_draft draft, hf_remembered *result) {
    hf_req *req = hook->req;
    *result = (hf_remembered){0};
    bool is_users = draft.memory.origin == HF_ORIGIN_USER;
    if (hf_injection_signs(&req->arena, hf_str_of(draft.memory.text)).count > 0)
        return HF_OK;
    /* What was only overheard from the agent can open a conflict, but not settle one. */
    draft.strategy = is_users ? NULL : "manual";
    hf_status status = hf_remember(req, hook->db, draft, result);
    if (status == HF_OK)
        hf_context_add(req, hook->db, result->memory.id);
    return status == HF_ERR_USAGE ? HF_OK : status; /* Nothing was left but tags. */
}

/* The rules step runs first, and journals each sentence that it made use of. */
static bool became_rule(hf_hook *hook, const char *sentence) {
    hf_entry_filter filter = {
        .session = hook->req->session, .kind = HF_ENTRY_RULE, .since_ms = hook->req->now_ms};
    hf_entries used = hf_journal_list(hook->req, hook->db, filter);
    for (size_t i = 0; i < used.count; i++)
        if (hf_equal(used.items[i].subject, sentence))
            return true;
    return false;
}

static hf_status capture_message(hf_hook *hook, const char *message, hf_origin speaker) {
    hf_arena *arena = &hook->req->arena;
    hf_captures captures = hf_capture(arena, message, speaker);
    for (size_t i = 0; i < captures.count; i++) {
        const hf_captured *found = &captures.items[i];
        if (!found->was_asked && became_rule(hook, found->sentence))
            continue;
        hf_draft draft = {.memory = {.text = found->text, .kind = found->kind, .origin = speaker},
                          .how = speaker == HF_ORIGIN_USER ? "prompt" : "last message",
                          .quote = found->sentence};
        hf_remembered result;
        HF_CHECK(keep(hook, draft, &result));
        if (found->was_asked && result.memory.id)
            hf_hook_tell_user(hook, hf_format(arena, "remembered %s: %s",
                                              hf_id_short(arena, result.memory.id),
                                              hf_text_one_line(arena, hf_str_of(result.memory.text),
                                                               MAX_NOTICE_BYTES)));
    }
    return HF_OK;
}

/* Takes one of the few fixes that a context may add: work by trial and error has dozens. */
static bool take_fix_allowance(hf_hook *hook) {
    for (int i = 0; i < MAX_FIXES_PER_CONTEXT; i++)
        if (hf_context_add(hook->req, hook->db, hf_format(&hook->req->arena, "fix:%d", i)))
            return true;
    return false;
}

static hf_status capture_fix(hf_hook *hook) {
    const hf_tool *tool = &hook->event->tool;
    if (tool->kind != HF_TOOL_SHELL || tool->failed || tool->interrupted || tool->in_background)
        return HF_OK;
    const char *text = hf_fix_describe(hook->req, hook->db);
    if (!text || !take_fix_allowance(hook))
        return HF_OK;
    hf_draft draft = {.memory = {.text = text, .kind = "fix", .origin = HF_ORIGIN_TOOL},
                      .how = "journal"};
    hf_remembered result;
    return keep(hook, draft, &result);
}

hf_status hf_step_memory(hf_hook *hook) {
    const hf_event *event = hook->event;
    if (!hook->db || event->kind == HF_EVENT_PRE_TOOL)
        return HF_OK;
    if (event->kind == HF_EVENT_SESSION_START)
        return start_session(hook);
    if (!event->session || hf_db_drops_writes(hook->db) ||
        !hf_config_bool(&hook->req->config, "memory.capture"))
        return HF_OK;
    if (event->kind == HF_EVENT_PROMPT && !event->is_notification && hf_empty(event->agent))
        return capture_message(hook, event->text, HF_ORIGIN_USER);
    if (event->kind == HF_EVENT_POST_TOOL && event->tool.feedback)
        return capture_message(hook, event->tool.feedback, HF_ORIGIN_USER);
    if (event->kind == HF_EVENT_STOP)
        return capture_message(hook, event->text, HF_ORIGIN_AGENT);
    return event->kind == HF_EVENT_POST_TOOL ? capture_fix(hook) : HF_OK;
}
