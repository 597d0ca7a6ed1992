#include "hooks/handle.h"

#include "hooks/spool.h"
#include "store/faults.h"

static void report_store_fault(hf_hook *hook) {
    hf_fault_record(hook->req, hook->req->err.message);
}

/* Once a session, on an event whose answer the user gets to see. */
static void tell_user_of_fault(hf_hook *hook) {
    const hf_event *event = hook->event;
    bool is_start = event->kind == HF_EVENT_SESSION_START && event->start != HF_START_COMPACT;
    if (event->kind == HF_EVENT_PROMPT)
        hf_fault_adopt_abandoned(hook->req);
    if (hook->req->fault.status != HF_OK && hf_event_takes_context(event->kind) &&
        hf_fault_is_news(hook->req, is_start))
        hf_hook_tell_user(hook, hook->req->fault.message);
}

static void report_config_problems(hf_hook *hook) {
    const hf_strings *problems = &hook->req->config.problems;
    if (hook->event->kind == HF_EVENT_SESSION_START && hook->event->start != HF_START_COMPACT)
        for (size_t i = 0; i < problems->count; i++)
            hf_hook_tell_user(hook, problems->items[i]);
}

/* Returns whether the event is in the store. */
static bool run_in_transaction(hf_hook *hook, hf_verdict_listener *listener) {
    hf_db *db = hook->db;
    /* If the spool cannot be folded in, this event joins its end. */
    bool has_lock = hf_spool_fold(hook->req, db) == HF_OK && hf_db_begin(db) == HF_OK;
    if (!has_lock) {
        report_store_fault(hook);
        hf_db_clear_error(db);
        hf_db_drop_writes(db);
        hf_hook_run_steps(hook, listener);
        return false;
    }
    hf_spool_tell_untold(hook);
    hf_status status = hf_hook_run_steps(hook, listener);
    if (hf_db_end(db, status) == HF_OK)
        return true;
    if (status == HF_OK)
        report_store_fault(hook);
    return false;
}

void hf_hook_handle(hf_hook *hook, hf_verdict_listener *listener) {
    hf_req *req = hook->req;
    report_config_problems(hook);
    if (!req->project.root) {
        hf_hook_run_steps(hook, listener);
        return;
    }
    hook->db = hf_req_db(req);
    bool stored = false;
    if (hook->db) {
        stored = run_in_transaction(hook, listener);
    } else {
        report_store_fault(hook);
        hf_hook_run_steps(hook, listener);
    }
    if (!stored && hf_spool_add(req, hook->event) != HF_OK)
        hf_fault_record(req, req->err.message);
    tell_user_of_fault(hook);
}
