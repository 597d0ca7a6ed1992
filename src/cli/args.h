/* args.h: from the words of a command line to an operation and its arguments. */
#pragma once

#include "ops/op.h"

typedef struct {
    const hf_op *op;    /* NULL if no command was named, or only a family such as "task". */
    const char *family; /* The command's first word. */
    hf_json *args;
    const char *dir; /* -C */
    bool wants_json;
    bool wants_help;
    bool wants_version;
} hf_command_line;

/* `hook` and `mcp`, which speak their own protocols and have no handler. */
extern const hf_op hf_protocol_ops[];

/* Fills in what it could read even when it fails. */
hf_status hf_command_line_parse(hf_arena *arena, int argc, char **argv, hf_command_line *line,
                                hf_err *err);

/* "--as-of" for "as_of". */
const char *hf_option_name(hf_arena *arena, const hf_param *param);
