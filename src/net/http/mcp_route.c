/* mcp_route.c: MCP's streamable HTTP transport. The server never speaks first and keeps no
 * sessions, so every message is one POST with a JSON response. */
#include "mcp/protocol.h"
#include "net/http/offered.h"
#include "net/http/routes.h"

static hf_status admit(const hf_op *op, bool read_only, hf_err *err) {
    return hf_offered_check(op, read_only ? HF_GRANT_READ : HF_GRANT_WRITE, err);
}

void hf_route_mcp(hf_exchange *http) {
    if (!hf_exchange_uses(http, "POST"))
        return;
    hf_mcp_server server = {.dir = http->site->root,
                            .profile = http->site->profile,
                            .read_only = http->grant == HF_GRANT_READ,
                            .admit = admit};
    const char *reply = hf_mcp_answer(&http->arena, &server, hf_buf_str(&http->body));
    if (reply)
        hf_respond(http, HF_HTTP_OK, "application/json", hf_str_of(reply));
    else
        hf_respond(http, HF_HTTP_ACCEPTED, NULL, hf_str_of(""));
}
