/* api_route.c: each offered operation, with its arguments in the query or a JSON body. */
#include "net/http/offered.h"
#include "net/http/routes.h"

enum {
    LOCK_WAIT_MS = 10000
};

const char *hf_api_path(hf_arena *arena, const hf_op *op) {
    hf_strings words = hf_strings_split(arena, hf_str_of(op->name), ' ');
    return hf_format(arena, "/api/%s", hf_strings_join(arena, &words, "/"));
}

static const hf_op *find_operation(hf_http *http) {
    const hf_op *op;
    for (size_t i = 0; (op = hf_op_at(i, NULL)); i++)
        if (hf_equal(hf_api_path(&http->arena, op), http->path))
            break;
    return op;
}

static void add_query(const hf_http *http, const hf_op *op, hf_json *args) {
    json_object_object_foreach(http->query, name, value) {
        const hf_param *param = hf_op_param(op, name);
        const char *text = hf_json_as_text(value);
        bool is_flag = param && param->type == HF_PARAM_FLAG && text;
        if (is_flag && (hf_empty(text) || hf_str_among(hf_str_of(text), "true false")))
            hf_json_set_bool(args, name, !hf_equal(text, "false"));
        else
            hf_json_set(args, name, value);
    }
}

static void close_request(void *req) {
    hf_req_close(req);
}

static hf_status run(hf_http *http, const hf_op *op, hf_call *call) {
    hf_req *req = call->req;
    HF_CHECK(hf_offered_check(op, http->grant, &req->err));
    HF_CHECK(hf_req_open(req, http->site->root));
    req->origin = http->grant == HF_GRANT_PERSON ? HF_ORIGIN_USER : HF_ORIGIN_AGENT;
    req->read_only = http->grant == HF_GRANT_READ;
    req->lock_wait_ms = LOCK_WAIT_MS;
    return hf_op_run(op, call);
}

static void respond_with_result(hf_http *http, hf_call *call) {
    hf_strings warnings = hf_strings_split(&call->req->arena, hf_buf_str(&call->notes), '\n');
    if (warnings.count > 0 && !hf_json_get(call->result, "warnings"))
        hf_json_set_strings(call->result, "warnings", &warnings);
    hf_respond_json(http, HF_HTTP_OK, call->result);
}

void hf_route_api(hf_http *http) {
    const hf_op *op = find_operation(http);
    if (!op) {
        hf_respond_error(http, HF_HTTP_NOT_FOUND,
                         "nothing is at '%.80s'; /api/openapi.json lists the paths", http->path);
        return;
    }
    if (!hf_http_uses(http, hf_offered_to(op) > HF_GRANT_READ ? "POST" : "GET POST"))
        return;
    hf_json *args = hf_http_object(http);
    if (!args)
        return;
    add_query(http, op, args);
    hf_req *req = HF_NEW(&http->arena, hf_req, 1);
    hf_arena_defer(&http->arena, close_request, req); /* For when memory runs out. */
    hf_call call = {.req = req, .front = HF_FRONT_HTTP, .wants_json = true, .args = args};
    hf_status status = run(http, op, &call);
    req->err.status = status;
    if (status == HF_OK)
        respond_with_result(http, &call);
    else
        hf_respond_failure(http, &req->err);
    hf_req_close(req); /* A slow reader must not keep the store open. */
}
