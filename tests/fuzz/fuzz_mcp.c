/* fuzz_mcp.c: a profile's name on the first line, then one JSON-RPC message a line. */
#include "mcp/protocol.h"
#include "sandbox.h"

#include <stdlib.h>

void fuzz(hf_arena *arena, hf_str input) {
    hf_err err;
    const char *name = sandbox_take_line(arena, &input);
    hf_mcp_server server = {.profile = hf_mcp_profile_find(arena, name, &err)};
    for (hf_str line; server.profile && hf_str_next_line(&input, &line);) {
        const char *reply = hf_mcp_answer(arena, &server, line);
        if (reply && (hf_contains(reply, "\n") || !hf_json_parse(arena, hf_str_of(reply), &err)))
            abort();
    }
}
