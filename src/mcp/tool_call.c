#include "mcp/tool_call.h"

#include "base/file.h"
#include "base/text.h"
#include "journal/journal.h"
#include "journal/session.h"

enum {
    LOCK_WAIT_MS = 10000 /* Well inside a client's patience. */
};

typedef struct {
    const hf_mcp_tool_call *in;
    hf_arena *reply_arena;
    hf_req req;
    hf_status status;
    const char *text;
    hf_json *data;
} attempt;

static hf_status open_request(hf_req *req, const char *dir, const char *call_id) {
    HF_CHECK(hf_req_open(req, dir));
    req->origin = HF_ORIGIN_AGENT;
    req->lock_wait_ms = LOCK_WAIT_MS;
    if (hf_project_is_paused(&req->arena, &req->project))
        return hf_fail(&req->err, HF_ERR_REFUSED,
                       "holdfast is paused, so nothing was read or stored; go on without it");
    if (!call_id || !req->project.root)
        return HF_OK;
    hf_db *db = hf_req_db(req);
    if (!db)
        return req->err.status;
    hf_journal_attribute(req, db, call_id);
    return hf_db_status(db);
}

/* A server stays where it was started, but its session may have moved to another worktree. */
static hf_status open_in_callers_worktree(attempt *run) {
    hf_req *req = &run->req;
    req->read_only = run->in->read_only;
    HF_CHECK(open_request(req, run->in->dir, run->in->call_id));
    if (!req->session)
        return HF_OK;
    const char *worktree = hf_session_get(req, hf_req_db(req), req->session).worktree;
    if (hf_equal(worktree, req->project.root) || !hf_file_is_dir(worktree))
        return HF_OK;
    worktree = hf_copy(run->reply_arena, worktree);
    hf_req_close(req);
    *req = (hf_req){.read_only = run->in->read_only};
    return open_request(req, worktree, run->in->call_id);
}

static void run_operation(void *context) {
    attempt *run = context;
    hf_call call = {.req = &run->req, .front = HF_FRONT_MCP, .args = run->in->args};
    run->status = open_in_callers_worktree(run);
    if (run->status == HF_OK)
        run->status = hf_op_run(run->in->op, &call);
    if (run->status != HF_OK)
        return;
    run->data = hf_json_own(run->reply_arena, json_object_get(call.result));
    if (run->in->op->flags & HF_OP_OWN_ARGS) {
        run->text = call.text.len ? hf_copy(run->reply_arena, hf_buf_text(&call.text))
                                  : hf_json_dump_pretty(run->reply_arena, call.result);
        return;
    }
    hf_buf_add(&call.text, hf_buf_str(&call.notes));
    hf_str text = hf_str_trim(hf_buf_str(&call.text));
    const char *silence = run->in->op->flags & HF_OP_WRITES ? "Done." : "Nothing found.";
    run->text = text.len > 0 ? hf_text_printable(run->reply_arena, text) : silence;
}

hf_status hf_mcp_tool_run(hf_arena *arena, const hf_mcp_tool_call *call, const char **text,
                          hf_json **data, hf_err *err) {
    attempt run = {.in = call, .reply_arena = arena};
    if (!hf_try(run_operation, &run))
        run.status = hf_fail(&run.req.err, HF_ERR_IO, "holdfast ran out of memory; ask for less");
    *err = run.req.err;
    *text = run.text;
    *data = run.data;
    hf_req_close(&run.req);
    return run.status;
}
