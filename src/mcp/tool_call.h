/* tool_call.h: running an operation for an MCP client, in a request of its own. */
#pragma once

#include "ops/op.h"

typedef struct {
    const char *dir; /* Where to look for the project; NULL for the working directory. */
    const hf_op *op;
    hf_json *args;
    const char *call_id; /* The host's id for the tool call; may be NULL. */
    bool read_only;
} hf_mcp_tool_call;

/* `*text` (in `arena`) is what the agent reads, and `*data` the operation's result. Running out of
 * memory is a failure like others. */
hf_status hf_mcp_tool_run(hf_arena *arena, const hf_mcp_tool_call *call, const char **text,
                          hf_json **data, hf_err *err);
