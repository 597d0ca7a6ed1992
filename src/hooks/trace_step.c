/* trace_step.c: records each verdict, and later what became of the call. */
#include "hooks/hook.h"

#include "journal/privacy.h"
#include "rules/trace.h"

/* Neither the name nor the content of a private path is stored. */
static const char *describe_call(hf_hook *hook) {
    if (hook->event->kind != HF_EVENT_PRE_TOOL && hook->event->kind != HF_EVENT_POST_TOOL)
        return hook->event->name;
    if (hf_event_is_private(hook->req, hook->event))
        return NULL;
    return hf_proposal_describe(hf_proposal_of_event(hook->req, hook->event));
}

static void record_objections(hf_hook *hook) {
    const char *call = describe_call(hook);
    for (size_t i = 0; i < hook->answer.objections.count; i++) {
        hf_objection objection = hook->answer.objections.items[i];
        if (!call)
            objection.reason = NULL;
        hf_trace_add(hook->req, hook->db, objection, hf_or(call, "a call on a private path"),
                     hook->event->tool.call_id);
    }
}

hf_status hf_step_trace(hf_hook *hook) {
    if (!hook->db)
        return HF_OK;
    hf_event_kind kind = hook->event->kind;
    bool ends_turn = kind == HF_EVENT_STOP || kind == HF_EVENT_SUBAGENT_STOP ||
                     kind == HF_EVENT_SESSION_END ||
                     (kind == HF_EVENT_PROMPT && !hook->event->is_notification);
    if ((ends_turn || kind == HF_EVENT_POST_TOOL) && hf_trace_is_waiting(hook->req, hook->db))
        hf_trace_settle(hook->req, hook->db,
                        ends_turn ? NULL : hf_or(describe_call(hook), "a call on a private path"),
                        hook->event->tool.call_id);
    if (hook->answer.objections.count > 0)
        record_objections(hook);
    return hf_db_status(hook->db);
}
