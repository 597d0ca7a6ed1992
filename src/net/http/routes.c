#include "net/http/routes.h"

#include "base/path.h"

static void report_health(hf_http *http) {
    hf_json *health = hf_json_object(&http->arena);
    hf_json_set_bool(health, "ok", true);
    hf_respond_json(http, HF_HTTP_OK, health);
}

static void describe_caller(hf_http *http, const char *token) {
    hf_json *caller = hf_json_object(&http->arena);
    hf_json_set_text(caller, "project", hf_path_name(http->site->root));
    hf_json_set_text(caller, "version", HF_VERSION);
    hf_json_set_text(caller, "origin", http->grant == HF_GRANT_PERSON ? "user" : "agent");
    hf_json_set_bool(caller, "read_only", http->grant == HF_GRANT_READ);
    if (token)
        hf_json_set_text(caller, "token", token);
    hf_respond_json(http, HF_HTTP_OK, caller);
}

static bool refuse_stranger(hf_http *http) {
    const hf_http_access *access = http->site->access;
    const char *host = hf_or(hf_http_header(http, "host"), "");
    const char *origin = hf_http_header(http, "origin");
    if (!hf_access_knows_host(access, host))
        hf_respond_error(http, HF_HTTP_FORBIDDEN,
                         "the Host '%.80s' is unknown; if it is yours, serve with --allow-host",
                         host);
    else if (origin && !hf_access_knows_origin(access, origin, host))
        hf_respond_error(http, HF_HTTP_FORBIDDEN, "requests from the site '%.80s' are refused",
                         origin);
    return http->response.status != 0;
}

static bool sign_in(hf_http *http, const char *authorization) {
    if (!hf_equal(http->path, "/api/caller") || !hf_equal(http->method, "POST"))
        return false;
    const char *token = hf_access_redeem_code(http->site->access, authorization);
    if (!token)
        return false;
    http->grant = hf_access_grant(http->site->access, hf_format(&http->arena, "Bearer %s", token));
    describe_caller(http, token);
    return true;
}

void hf_route_admit(hf_http *http) {
    if (refuse_stranger(http) || hf_route_page(http))
        return;
    if (hf_equal(http->path, "/healthz")) {
        if (hf_http_uses(http, "GET HEAD"))
            report_health(http);
        return;
    }
    const char *authorization = hf_http_header(http, "authorization");
    http->grant = hf_access_grant(http->site->access, authorization);
    if (http->grant == HF_GRANT_NONE && !sign_in(http, authorization))
        hf_respond_error(http, HF_HTTP_UNAUTHORIZED,
                         "%s; send the header 'Authorization: Bearer TOKEN'",
                         authorization ? "the token is wrong" : "there is no token");
}

void hf_route(hf_http *http) {
    if (hf_equal(http->path, "/mcp"))
        hf_route_mcp(http);
    else if (hf_equal(http->path, "/hook"))
        hf_route_hook(http);
    else if (hf_str_among(hf_str_of(http->path), "/openapi.json /api/openapi.json"))
        hf_route_openapi(http);
    else if (hf_equal(http->path, "/api/caller"))
        describe_caller(http, NULL);
    else
        hf_route_api(http);
}
