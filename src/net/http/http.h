/* http.h: one HTTP request and its response, apart from the library that carries them. */
#pragma once

#include "mcp/profile.h"
#include "net/http/access.h"

enum {
    HF_HTTP_OK = 200,
    HF_HTTP_ACCEPTED = 202,
    HF_HTTP_BAD_REQUEST = 400,
    HF_HTTP_UNAUTHORIZED = 401,
    HF_HTTP_FORBIDDEN = 403,
    HF_HTTP_NOT_FOUND = 404,
    HF_HTTP_WRONG_METHOD = 405,
    HF_HTTP_TOO_LARGE = 413,
    HF_HTTP_UNPROCESSABLE = 422,
    HF_HTTP_FAULT = 500,
    HF_HTTP_UNAVAILABLE = 503,
};

/* What is served. All threads share it. */
typedef struct {
    const char *root;
    const char *store_dir;
    const hf_mcp_profile *profile;
    hf_http_access *access;
} hf_site;

typedef struct {
    hf_arena arena;
    const hf_site *site;

    const char *method;
    const char *path;
    hf_json *headers; /* Names are in lower case. */
    hf_json *query;   /* A repeated name has a list. */
    hf_buf body;
    hf_grant grant;

    struct {
        int status; /* 0 until there is a response. */
        const char *type;
        const char *allow; /* The methods, for HF_HTTP_WRONG_METHOD. */
        hf_str body;
    } response;
} hf_http;

const char *hf_http_header(const hf_http *http, const char *name); /* NULL if absent. */
void hf_respond(hf_http *http, int status, const char *type, hf_str body);
void hf_respond_json(hf_http *http, int status, hf_json *value);
void hf_respond_error(hf_http *http, int status, const char *format, ...) HF_PRINTF(3, 4);
void hf_respond_failure(hf_http *http, const hf_err *err);

/* Whether the method is among the space-separated `methods`; if not, that is the response. */
bool hf_http_uses(hf_http *http, const char *methods);

/* The body as a JSON object, which an empty one is. If it is none, that is the response. */
hf_json *hf_http_object(hf_http *http);
