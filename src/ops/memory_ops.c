/* memory_ops.c: the operations on memories. Their handlers are in the other memory_ files. */
#include "ops/op.h"

#include "memory/strategy.h"
#include "ops/memory_curate.h"
#include "ops/memory_read.h"
#include "ops/memory_write.h"

#define ID_PARAM(more_flags)                                                                       \
    {                                                                                              \
        .name = "id", .flags = HF_PARAM_POSITIONAL | HF_PARAM_MCP | (more_flags),                  \
        .help = "A memory's id, or its start"                                                      \
    }
#define ABOUT_PARAM(param_flags)                                                                   \
    {                                                                                              \
        .name = "about", .type = HF_PARAM_LIST, .flags = (param_flags),                            \
        .placeholder = "PATH[:SYMBOL]", .help = "Code whose change makes it stale"                 \
    }
#define LIMIT_PARAM                                                                                \
    { .name = "limit", .type = HF_PARAM_INT, .min = 1, .max = 1000000, .help = "At most (50)" }
#define DETAIL_PARAMS                                                                              \
    {.name = "topic", .help = "Its topic; by default chosen from keywords"},                       \
        {.name = "reason", .type = HF_PARAM_LIST, .help = "Why it was decided"},                   \
        {.name = "rejected", .type = HF_PARAM_LIST, .help = "An option that was turned down"},     \
        {.name = "entity", .help = "The name of what it is about"},                                \
        {.name = "entity_type", .help = "What that is: service, person, class"}, {                 \
        .name = "review", .placeholder = "WHEN", .help = "Review by a date, or in 2w, 3m, 1y"      \
    }

static const hf_param id_params[] = {ID_PARAM(HF_PARAM_REQUIRED), {0}};

static const hf_param remember_params[] = {
    {.name = "text",
     .flags = HF_PARAM_REQUIRED | HF_PARAM_POSITIONAL | HF_PARAM_WORDS | HF_PARAM_MCP,
     .help = "One statement that stands alone"},
    {.name = "kind", .flags = HF_PARAM_MCP, .choices = HF_MEMORY_KINDS, .help = "Its kind (fact)"},
    ABOUT_PARAM(HF_PARAM_MCP),
    DETAIL_PARAMS,
    {.name = "pin", .type = HF_PARAM_FLAG, .help = "Put it in every brief, and never expire it"},
    {.name = "strategy", .choices = HF_STRATEGIES, .help = "Which side of a contradiction wins"},
    HF_SCOPE_PARAM,
    {0},
};

static const hf_param edit_params[] = {
    ID_PARAM(HF_PARAM_REQUIRED),
    {.name = "text",
     .flags = HF_PARAM_POSITIONAL | HF_PARAM_WORDS | HF_PARAM_MCP,
     .help = "The new wording"},
    {.name = "kind", .choices = HF_MEMORY_KINDS, .help = "Its kind"},
    ABOUT_PARAM(0),
    DETAIL_PARAMS,
    {0},
};

static const hf_param relate_params[] = {
    {.name = "entity", .flags = HF_PARAM_REQUIRED | HF_PARAM_POSITIONAL, .help = "A name"},
    {.name = "relation", .flags = HF_PARAM_REQUIRED | HF_PARAM_POSITIONAL, .help = "Its type"},
    {.name = "target", .flags = HF_PARAM_REQUIRED | HF_PARAM_POSITIONAL, .help = "Another name"},
    {.name = "entity_type", .help = "What the first is: service, person, class"},
    ABOUT_PARAM(0),
    HF_SCOPE_PARAM,
    {0},
};

static const hf_param list_params[] = {
    {.name = "kind", .choices = HF_MEMORY_KINDS, .help = "Only this kind"},
    {.name = "topic", .help = "Only this topic"},
    {.name = "tag", .placeholder = "PREFIX", .help = "Only with such a tag: PREFER, 2026-03"},
    {.name = "state",
     .choices = "active superseded merged archived forgotten purged all",
     .help = "Only in this state (active)"},
    {.name = "pinned", .type = HF_PARAM_FLAG, .help = "Only pinned ones"},
    LIMIT_PARAM,
    HF_SCOPE_PARAM,
    {0},
};

static const hf_param forget_params[] = {
    ID_PARAM(HF_PARAM_REQUIRED),
    {.name = "purge",
     .type = HF_PARAM_FLAG,
     .flags = HF_PARAM_CLI_ONLY,
     .help = "Erase its text from the store, journal and backups, for good"},
    {0},
};

static const hf_param resolve_params[] = {
    ID_PARAM(0),
    {.name = "both", .type = HF_PARAM_FLAG, .help = "Both sides are true: keep both"},
    {.name = "strategy", .choices = HF_STRATEGIES, .help = "Settle every conflict that this can"},
    {0},
};

const hf_op hf_memory_ops[] = {
    {.name = "remember",
     .summary = "Store a fact, decision or preference for later sessions",
     .details = "A repetition adds a source to what is known. A changed value supersedes the old\n"
                "one. What is unsure, or would overrule the user, stays an open conflict.",
     .example = "remember \"The API listens on port 8765\" --about src/server.py",
     .params = remember_params,
     .flags = HF_OP_WRITES,
     .tool = "remember",
     .run = hf_op_remember},
    {.name = "list",
     .summary = "List memories, latest first",
     .example = "list --tag 2026-03",
     .params = list_params,
     .run = hf_op_list},
    {.name = "show",
     .summary = "Show one memory in full",
     .example = "show m3k9x2ab",
     .params = id_params,
     .tool = "memory",
     .run = hf_op_show},
    {.name = "why",
     .summary = "Show who stated a memory, when, and in which words",
     .example = "why m3k9x2ab",
     .params = id_params,
     .tool = "memory",
     .run = hf_op_why},
    {.name = "history",
     .summary = "Show a memory's versions, or the latest changes to the store",
     .example = "history m3k9x2ab",
     .params = (const hf_param[]){ID_PARAM(0), LIMIT_PARAM, {0}},
     .tool = "memory",
     .run = hf_op_history},
    {.name = "edit",
     .summary = "Replace a memory with a new version; the old one stays as history",
     .example = "edit m3k9x2ab \"The API listens on port 9000\"",
     .params = edit_params,
     .flags = HF_OP_WRITES,
     .tool = "memory",
     .run = hf_op_edit},
    {.name = "forget",
     .summary = "Withdraw a memory",
     .example = "forget m3k9x2ab",
     .params = forget_params,
     .tool = "memory",
     .run = hf_op_forget},
    {.name = "confirm",
     .summary = "Vouch for a memory, which renews it and makes it yours",
     .example = "confirm m3k9x2ab",
     .params = id_params,
     .flags = HF_OP_WRITES,
     .run = hf_op_confirm},
    {.name = "pin",
     .summary = "Put a memory in every brief, and never expire it",
     .example = "pin m3k9x2ab",
     .params = id_params,
     .flags = HF_OP_WRITES,
     .run = hf_op_pin},
    {.name = "unpin",
     .summary = "Take a pin off",
     .example = "unpin m3k9x2ab",
     .params = id_params,
     .flags = HF_OP_WRITES,
     .run = hf_op_unpin},
    {.name = "conflicts",
     .summary = "List open conflicts, with both sides",
     .example = "conflicts",
     .tool = "memory",
     .run = hf_op_conflicts},
    {.name = "resolve",
     .summary = "Name the true side of a conflict",
     .example = "resolve m3k9x2ab",
     .params = resolve_params,
     .flags = HF_OP_WRITES,
     .tool = "memory",
     .run = hf_op_resolve},
    {.name = "undo",
     .summary = "Take back the latest change to memories, or to one of them",
     .example = "undo",
     .params = (const hf_param[]){ID_PARAM(0), {0}},
     .flags = HF_OP_WRITES,
     .run = hf_op_undo},
    {.name = "relate",
     .summary = "Store a typed relation between two entities",
     .details = "A name that is a symbol or a path in the project is tied to that code.",
     .example = "relate billing depends_on LedgerClient",
     .params = relate_params,
     .flags = HF_OP_WRITES,
     .run = hf_op_relate},
    {.name = "entity",
     .summary = "Show what is known of an entity, or list the entities",
     .example = "entity billing",
     .params =
         (const hf_param[]){{.name = "name", .flags = HF_PARAM_POSITIONAL, .help = "Its name"},
                            HF_SCOPE_PARAM,
                            {0}},
     .run = hf_op_entity},
    {0},
};
