/* peer.h: profiles that offer another server's tools, so that prompts written for it keep working.
 *
 * packs/profiles/NAME.json defines the tools. Each has a row of hf_op with HF_OP_OWN_ARGS, whose
 * `result` is the answer, shown as JSON unless it sets `text`. */
#pragma once

#include "mcp/profile.h"

#define HF_PEER_READS HF_OP_OWN_ARGS
#define HF_PEER_WRITES (HF_OP_OWN_ARGS | HF_OP_WRITES)

extern const hf_mcp_profile hf_mcp_server_memory_profile;
extern const hf_mcp_profile hf_mcp_tmf_profile;
extern const hf_mcp_profile hf_mcp_world_model_profile;

/* The two functions of such a profile. Arguments are checked against the tool's schema. */
void hf_peer_list_tools(const hf_mcp_profile *profile, hf_arena *arena, hf_json *tools);
hf_status hf_peer_resolve(const hf_mcp_profile *profile, hf_arena *arena, const char *tool,
                          hf_json *args, const hf_op **op, hf_err *err);

/* Runs one of holdfast's operations, with text arguments as pairs of name and value. A NULL value
 * leaves its argument out. */
hf_status hf_peer_run(hf_call *call, const char *operation, const char *const *pairs,
                      hf_json **result);
#define HF_PEER_ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Sets `name` on `to` to what `from` has under `key`. */
void hf_peer_copy(hf_json *to, const char *name, const hf_json *from, const char *key);
