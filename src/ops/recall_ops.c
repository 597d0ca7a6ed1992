/* recall_ops.c: searching the memories. */
#include "ops/op.h"

#include "base/id.h"
#include "code/anchor.h"
#include "memory/recall/recall.h"

static hf_status recall(hf_call *call) {
    hf_req *req = call->req;
    hf_recall_query query = {
        .text = hf_or(hf_arg_text(call, "query"), ""),
        .limit = (size_t)hf_arg_int(call, "limit", 10),
        .as_of_ms = hf_arg_time(call, "as_of", req->now_ms),
        .filter = {.kind = hf_arg_text(call, "kind"), .topic = hf_arg_text(call, "topic")},
    };
    hf_hits hits = hf_recall(req, call->db, &query);
    hf_json *items = hf_json_set_array(call->result, "items");
    for (size_t i = 0; i < hits.count; i++) {
        const hf_memory *memory = &hits.items[i].memory;
        hf_json *item = hf_json_push_object(items);
        hf_json_set_text(item, "id", memory->id);
        hf_json_set_text(item, "key", memory->key);
        hf_json_set_text(item, "text", memory->text);
        hf_json_set_text(item, "asserted_by", hf_origin_name(memory->origin));
        hf_json_set_bool(item, "stale", hf_anchor_staleness(req, call->db, memory->id) != NULL);
        hf_buf_printf(&call->text, "- [%s, %s] %s\n", hf_origin_name(memory->origin),
                      hf_id_short(&req->arena, memory->id), memory->text);
    }
    if (hits.count == 0)
        hf_buf_puts(&call->text, "Nothing found.\n");
    return hf_db_status(call->db);
}

const hf_op hf_recall_ops[] = {
    {.name = "recall",
     .summary = "Search what was remembered, best first",
     .example = "recall \"how do we deploy?\"",
     .params =
         (const hf_param[]){
             {.name = "query",
              .flags = HF_PARAM_REQUIRED | HF_PARAM_POSITIONAL | HF_PARAM_WORDS | HF_PARAM_MCP,
              .help = "A question, words or identifiers"},
             {.name = "limit", .type = HF_PARAM_INT, .min = 1, .help = "Most items"},
             {.name = "as_of", .type = HF_PARAM_TIME, .help = "What held at that time"},
             {.name = "kind", .choices = HF_MEMORY_KINDS, .help = "Only this kind"},
             {.name = "topic", .help = "Only this topic"},
             {0}},
     .tool = "recall",
     .run = recall},
    {0},
};
