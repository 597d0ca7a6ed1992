/* memory_ops.c: the operations on single memories. Their handlers are in the other memory_ files.
 */
#include "ops/op.h"

#include "memory/strategy.h"
#include "ops/memory_call.h"
#include "ops/memory_write.h"

const hf_op hf_memory_ops[] = {
    {.name = "remember",
     .summary = "Store a fact, decision or preference for later sessions",
     .example = "remember \"The API listens on port 8765\" --about src/server.py",
     .params = (const hf_param[]){{.name = "text",
                                   .flags = HF_PARAM_REQUIRED | HF_PARAM_POSITIONAL |
                                            HF_PARAM_WORDS | HF_PARAM_MCP,
                                   .help = "One statement that stands alone"},
                                  {.name = "kind",
                                   .flags = HF_PARAM_MCP,
                                   .choices = HF_MEMORY_KINDS,
                                   .help = "Its kind"},
                                  {.name = "topic", .help = "Its topic"},
                                  {.name = "about",
                                   .type = HF_PARAM_LIST,
                                   .flags = HF_PARAM_MCP,
                                   .help = "PATH[:SYMBOL]"},
                                  HF_SCOPE_PARAM,
                                  {0}},
     .flags = HF_OP_WRITES,
     .tool = "remember",
     .run = hf_op_remember},
    {0},
};
