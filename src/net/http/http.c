#include "net/http/http.h"

const char *hf_http_header(const hf_http *http, const char *name) {
    return hf_json_text(http->headers, name);
}

void hf_respond(hf_http *http, int status, const char *type, hf_str body) {
    http->response.status = status;
    http->response.type = type;
    http->response.body = body;
}

void hf_respond_json(hf_http *http, int status, hf_json *value) {
    hf_respond(http, status, "application/json", hf_str_of(hf_json_dump(&http->arena, value)));
}

void hf_respond_error(hf_http *http, int status, const char *format, ...) {
    hf_buf message = {.arena = &http->arena};
    va_list args;
    va_start(args, format);
    hf_buf_vprintf(&message, format, args);
    va_end(args);
    hf_json *failure = hf_json_object(&http->arena);
    hf_json_set_text(failure, "error", hf_buf_text(&message));
    hf_respond_json(http, status, failure);
}

static int status_of(hf_status status) {
    switch (status) {
    case HF_ERR_USAGE:
        return HF_HTTP_BAD_REQUEST;
    case HF_ERR_INVALID:
        return HF_HTTP_UNPROCESSABLE;
    case HF_ERR_NOT_FOUND:
        return HF_HTTP_NOT_FOUND;
    case HF_ERR_REFUSED:
        return HF_HTTP_FORBIDDEN;
    case HF_ERR_BUSY:
        return HF_HTTP_UNAVAILABLE;
    default:
        return HF_HTTP_FAULT;
    }
}

void hf_respond_failure(hf_http *http, const hf_err *err) {
    hf_respond_error(http, status_of(err->status), "%s", err->message);
}

bool hf_http_uses(hf_http *http, const char *methods) {
    if (hf_str_among(hf_str_of(http->method), methods))
        return true;
    hf_strings names = hf_strings_split(&http->arena, hf_str_of(methods), ' ');
    http->response.allow = hf_strings_join(&http->arena, &names, ", ");
    hf_respond_error(http, HF_HTTP_WRONG_METHOD, "use %s here",
                     hf_strings_join(&http->arena, &names, " or "));
    return false;
}

hf_json *hf_http_object(hf_http *http) {
    hf_str body = hf_str_trim(hf_buf_str(&http->body));
    if (body.len == 0)
        return hf_json_object(&http->arena);
    hf_err err;
    hf_json *object = hf_json_parse(&http->arena, body, &err);
    if (hf_json_is_object(object))
        return object;
    hf_respond_error(http, HF_HTTP_BAD_REQUEST, "the body must be a JSON object (%s)",
                     object ? "this is another value" : err.message);
    return NULL;
}
