/* memory_tool_ops.c: a backend for Anthropic's memory tool. The arguments have the tool's names. */
#include "ops/memory_tool.h"

#define PATH_PARAM(param_name)                                                                     \
    {                                                                                              \
        .name = (param_name), .flags = HF_PARAM_REQUIRED | HF_PARAM_POSITIONAL,                    \
        .help = "A path in /memories"                                                              \
    }
#define TEXT_PARAM(param_name, text)                                                               \
    {                                                                                              \
        .name = (param_name), .flags = HF_PARAM_REQUIRED | HF_PARAM_POSITIONAL | HF_PARAM_WORDS,   \
        .help = (text)                                                                             \
    }
#define PRECONDITION_PARAM                                                                         \
    {                                                                                              \
        .name = "if_sha256", .placeholder = "HASH",                                                \
        .help = "Only if the file still has this SHA-256"                                          \
    }

static const char COMMANDS[] = "view create str_replace insert delete rename history";

static hf_status run_call(hf_call *call) {
    hf_req *req = call->req;
    hf_err ignored;
    hf_json *input = hf_json_parse(&req->arena, hf_str_of(hf_arg_text(call, "input")), &ignored);
    const char *command = hf_json_text(input, "command");
    if (!command || !hf_str_among(hf_str_of(command), COMMANDS))
        return hf_fail(&req->err, HF_ERR_USAGE,
                       "the input must be a JSON object whose \"command\" is one of: %s", COMMANDS);
    const hf_op *op = hf_op_find(hf_format(&req->arena, "memory-tool %s", command));
    json_object_object_del(input, "command");
    call->args = input;
    return hf_op_run(op, call);
}

const hf_op hf_memory_tool_ops[] = {
    {.name = "memory-tool call",
     .summary = "Answer a call of Anthropic's memory tool, given as the model sent it",
     .example = "memory-tool call '{\"command\": \"view\", \"path\": \"/memories\"}'",
     .params =
         (const hf_param[]){TEXT_PARAM("input", "The call's input in JSON; - reads stdin"), {0}},
     .flags = HF_OP_NO_STORE,
     .run = run_call},
    {.name = "memory-tool view",
     .summary = "Show a memory file, or list a folder of them",
     .example = "memory-tool view /memories",
     .params = (const hf_param[]){PATH_PARAM("path"),
                                  {.name = "view_range",
                                   .type = HF_PARAM_LIST,
                                   .flags = HF_PARAM_POSITIONAL | HF_PARAM_NUMBERS,
                                   .placeholder = "LINE",
                                   .help = "The first and the last line; -1 is the end"},
                                  {.name = "version", .help = "An earlier one, from the history"},
                                  {0}},
     .run = hf_op_file_view},
    {.name = "memory-tool create",
     .summary = "Write a new memory file",
     .details = "With --if-sha256 it replaces the file that has that content.",
     .example = "memory-tool create /memories/plan.md \"Ship on Friday\"",
     .params = (const hf_param[]){PATH_PARAM("path"),
                                  TEXT_PARAM("file_text", "Its content; - reads stdin"),
                                  PRECONDITION_PARAM,
                                  {0}},
     .flags = HF_OP_WRITES,
     .run = hf_op_file_create},
    {.name = "memory-tool str_replace",
     .summary = "Replace a text that stands once in a memory file",
     .example = "memory-tool str_replace /memories/plan.md Friday Monday",
     .params =
         (const hf_param[]){
             PATH_PARAM("path"),
             {.name = "old_str",
              .flags = HF_PARAM_REQUIRED | HF_PARAM_POSITIONAL,
              .help = "The text"},
             {.name = "new_str", .flags = HF_PARAM_POSITIONAL, .help = "What takes its place"},
             PRECONDITION_PARAM,
             {0}},
     .flags = HF_OP_WRITES,
     .run = hf_op_file_replace},
    {.name = "memory-tool insert",
     .summary = "Insert lines into a memory file",
     .example = "memory-tool insert /memories/plan.md 0 \"# Plan\"",
     .params = (const hf_param[]){PATH_PARAM("path"),
                                  {.name = "insert_line",
                                   .type = HF_PARAM_INT,
                                   .flags = HF_PARAM_REQUIRED | HF_PARAM_POSITIONAL,
                                   .help = "After this line; 0 is the top"},
                                  TEXT_PARAM("insert_text", "The lines; - reads stdin"),
                                  PRECONDITION_PARAM,
                                  {0}},
     .flags = HF_OP_WRITES,
     .run = hf_op_file_insert},
    {.name = "memory-tool delete",
     .summary = "Delete a memory file or folder; its history stays",
     .example = "memory-tool delete /memories/plan.md",
     .params = (const hf_param[]){PATH_PARAM("path"), PRECONDITION_PARAM, {0}},
     .flags = HF_OP_WRITES,
     .run = hf_op_file_delete},
    {.name = "memory-tool rename",
     .summary = "Move a memory file or folder",
     .example = "memory-tool rename /memories/plan.md /memories/done/plan.md",
     .params =
         (const hf_param[]){
             PATH_PARAM("old_path"), PATH_PARAM("new_path"), PRECONDITION_PARAM, {0}},
     .flags = HF_OP_WRITES,
     .run = hf_op_file_rename},
    {.name = "memory-tool history",
     .summary = "List the versions of a memory file",
     .example = "memory-tool history /memories/plan.md",
     .params = (const hf_param[]){PATH_PARAM("path"), {0}},
     .run = hf_op_file_history},
    {0},
};
