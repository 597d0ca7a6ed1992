/* empty_profile.c: no tools, for a client that already has them from another server. */
#include "mcp/profile.h"

static void list_tools(const hf_mcp_profile *profile, hf_arena *arena, hf_json *tools) {
    (void)profile;
    (void)arena;
    (void)tools;
}

static hf_status resolve(const hf_mcp_profile *profile, hf_arena *arena, const char *tool,
                         hf_json *args, const hf_op **op, hf_err *err) {
    (void)profile;
    (void)arena;
    (void)args;
    (void)op;
    return hf_fail(err, HF_ERR_NOT_FOUND, "this server has no tool '%s'; use holdfast's other one",
                   tool);
}

const hf_mcp_profile hf_mcp_empty_profile = {
    .name = "none", .instructions = "", .list_tools = list_tools, .resolve = resolve};
