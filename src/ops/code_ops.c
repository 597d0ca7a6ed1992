/* `index`, and the questions that the code graph answers. */
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "ops/code_answers.h"
#include "rules/bugs/learn.h"

#include <inttypes.h>

enum {
    MAX_SEARCHED = 200,
    SUGGESTIONS = 3,
    PARSE_TIMEOUT_MS = 10000
};

static hf_status update(hf_call *call, bool rebuild, hf_graph **graph, hf_index_changes *changes) {
    return hf_graph_update(call->req, (hf_index_options){.rebuild = rebuild}, graph, changes);
}

static hf_status build_index(hf_call *call) {
    hf_graph *graph;
    hf_index_changes changes;
    HF_CHECK(update(call, hf_arg_flag(call, "rebuild"), &graph, &changes));
    hf_bugs_learn_from_history(call->req, call->db);
    hf_index_totals totals = hf_graph_totals(graph);
    hf_json_set_int(call->result, "files", totals.files);
    hf_json_set_int(call->result, "lines", totals.lines);
    hf_json_set_int(call->result, "symbols", totals.symbols);
    hf_json_set_int(call->result, "with_errors", totals.with_errors);
    hf_json_set_int(call->result, "skipped", totals.skipped);
    hf_json_set_int(call->result, "parsed", (int64_t)changes.parsed);
    hf_json_set_int(call->result, "unchanged", (int64_t)changes.unchanged);
    hf_json_set_int(call->result, "removed", (int64_t)changes.removed);
    hf_buf_printf(&call->text,
                  "%" PRId64 " symbol%s in %" PRId64 " file%s: %zu read now, %zu removed.\n",
                  totals.symbols, hf_plural((size_t)totals.symbols), totals.files,
                  hf_plural((size_t)totals.files), changes.parsed, changes.removed);
    if (totals.with_errors > 0)
        hf_buf_printf(&call->text, "Indexed around syntax that was not understood: %" PRId64 ".\n",
                      totals.with_errors);
    if (totals.skipped > 0)
        hf_buf_printf(&call->text, "Skipped as binary, generated or huge: %" PRId64 ".\n",
                      totals.skipped);
    return HF_OK;
}

static hf_status current_graph(hf_call *call, hf_graph **graph) {
    hf_index_changes changes;
    if (hf_empty(hf_arg_text(call, "name")))
        return hf_fail(&call->req->err, HF_ERR_USAGE, "the name is empty; give a symbol or a path");
    return update(call, false, graph, &changes);
}

static const char *no_such_symbol(hf_call *call, hf_graph *graph) {
    const char *name = hf_arg_text(call, "name");
    hf_buf text = {.arena = &call->req->arena};
    hf_buf_printf(&text, "no symbol '%s' in the project",
                  hf_text_clip(text.arena, hf_str_of(name), 200));
    hf_definitions similar = hf_graph_search(graph, name, SUGGESTIONS);
    for (size_t i = 0; i < similar.count; i++)
        hf_buf_printf(&text, "%s%s", i == 0 ? "; similar: " : ", ",
                      similar.items[i].symbol->qualified);
    if (similar.count == 0)
        hf_buf_puts(&text, "; 'code outline PATH' lists a file's symbols");
    return hf_buf_text(&text);
}

static hf_status named_symbols(hf_call *call, hf_graph **graph, hf_definitions *found) {
    HF_CHECK(current_graph(call, graph));
    *found = hf_graph_find(*graph, hf_arg_text(call, "name"));
    if (found->count == 0)
        hf_buf_printf(&call->notes, "%s\n", no_such_symbol(call, *graph));
    return HF_OK;
}

static hf_status find(hf_call *call) {
    hf_graph *graph = NULL;
    HF_CHECK(current_graph(call, &graph));
    hf_definitions found = hf_graph_find(graph, hf_arg_text(call, "name"));
    hf_json_set_bool(call->result, "is_exact", found.count > 0);
    if (found.count == 0) {
        found = hf_graph_search(graph, hf_arg_text(call, "name"), MAX_SEARCHED);
        hf_buf_puts(&call->text, found.count ? "No symbol has that name. Similar ones:\n"
                                             : "No symbol has such a name.\n");
    }
    hf_answer_definitions(call, found);
    return HF_OK;
}

static hf_status show(hf_call *call) {
    hf_graph *graph = NULL;
    hf_definitions found;
    HF_CHECK(named_symbols(call, &graph, &found));
    hf_answer_code(call, found);
    return HF_OK;
}

static unsigned wanted_kinds(const hf_call *call, const hf_symbol *symbol, bool lists_users) {
    const char *wanted = hf_arg_text(call, "kind");
    if (hf_equal(wanted, "all"))
        return HF_EDGES_ALL;
    for (hf_ref_kind kind = HF_REF_READ; kind <= HF_REF_SETTING; kind++)
        if (hf_equal(wanted, hf_ref_kind_name(kind)))
            return HF_EDGES_OF(kind);
    /* Nothing calls a field or an interface, so the question is about its uses. */
    bool is_called = (hf_symbol_is_callable(symbol) && !(symbol->flags & HF_SYMBOL_GETTER) &&
                      symbol->kind != HF_SYMBOL_MACRO) ||
                     symbol->kind == HF_SYMBOL_CLASS;
    return !wanted && lists_users && !is_called ? HF_EDGES_ALL
                                                : HF_EDGES_CALLS | HF_EDGES_OF(HF_REF_PUBLISH);
}

static bool is_overload_of(hf_definition a, hf_definition b) {
    return a.source == b.source && hf_equal(a.symbol->qualified, b.symbol->qualified);
}

static hf_status list_edges(hf_call *call, bool lists_users) {
    hf_graph *graph = NULL;
    hf_definitions found;
    HF_CHECK(named_symbols(call, &graph, &found));
    hf_edges all = {0};
    size_t distinct = 0;
    for (size_t i = 0; i < found.count; i++) {
        hf_definition at = found.items[i];
        bool is_repeat = i > 0 && is_overload_of(at, found.items[i - 1]);
        distinct += !is_repeat && !(at.symbol->flags & HF_SYMBOL_CONSTRUCTOR);
        if (is_repeat && lists_users)
            continue;
        hf_edge_filter filter = {wanted_kinds(call, at.symbol, lists_users),
                                 hf_arg_flag(call, "guesses")};
        hf_edges edges =
            lists_users ? hf_graph_callers(graph, at, filter) : hf_graph_callees(graph, at, filter);
        for (size_t e = 0; e < edges.count; e++)
            *HF_PUSH(&call->req->arena, &all) = edges.items[e];
    }
    if (distinct > 1)
        hf_buf_printf(&call->text,
                      "%zu symbols have this name; TYPE.NAME or PATH:NAME picks one.\n", distinct);
    if (found.count > 0 && all.count == 0)
        hf_buf_puts(&call->text,
                    hf_arg_flag(call, "guesses")
                        ? "None found.\n"
                        : "None known for certain; 'guesses' or 'kind all' may find more.\n");
    hf_answer_edges(call, all, lists_users);
    return HF_OK;
}

static hf_status callers(hf_call *call) {
    return list_edges(call, true);
}

static hf_status callees(hf_call *call) {
    return list_edges(call, false);
}

static hf_status fragment(hf_call *call) {
    hf_graph *graph = NULL;
    hf_definitions found;
    HF_CHECK(named_symbols(call, &graph, &found));
    const char *direction = hf_arg_text(call, "direction");
    hf_fragment_limits limits = {.hops = (int)hf_arg_int(call, "hops", 4),
                                 .nodes = (size_t)hf_arg_int(call, "nodes", 64),
                                 .edges = (size_t)hf_arg_int(call, "edges", 128),
                                 .follows_callers = !hf_equal(direction, "callees"),
                                 .follows_callees = !hf_equal(direction, "callers"),
                                 .guesses = hf_arg_flag(call, "guesses")};
    hf_fragment around = hf_graph_fragment(graph, found, limits);
    hf_answer_fragment(call, &around);
    return HF_OK;
}

static bool outline_file(hf_call *call, hf_graph *graph, const char *path) {
    hf_resolver *resolver = hf_graph_resolver(graph);
    hf_str text = hf_resolver_text(resolver, path);
    if (!text.ptr)
        return false;
    hf_arena scratch = {0};
    hf_answer_outline(call, hf_source_parse(&scratch, path, text, PARSE_TIMEOUT_MS),
                      hf_arg_flag(call, "uses") ? resolver : NULL);
    hf_arena_release(&scratch);
    return true;
}

static hf_status outline(hf_call *call) {
    hf_req *req = call->req;
    hf_graph *graph = NULL;
    HF_CHECK(current_graph(call, &graph));
    const char *name = hf_arg_text(call, "name");
    const char *place = hf_path_join(&req->arena, req->cwd, name);
    if (!hf_file_exists(place))
        place = hf_path_join(&req->arena, req->project.root, name);
    const char *path = hf_project_relative(&req->arena, &req->project, place);
    if (!path || !hf_file_exists(place))
        return hf_fail(&req->err, HF_ERR_NOT_FOUND,
                       "no file or folder '%s' in the project; 'code find' looks for a symbol",
                       name);
    hf_strings files = hf_graph_files(graph, path);
    for (size_t i = 0; i < files.count; i++)
        outline_file(call, graph, files.items[i]);
    if (!hf_file_is_dir(place) && !outline_file(call, graph, path))
        return hf_fail(&req->err, HF_ERR_INVALID,
                       "'%s' is binary, private, unreadable or over 1 MB; choose a source file",
                       name);
    hf_answer_outline_end(call);
    return HF_OK;
}

// clang-format off
#define NAME_PARAM(shown_as) \
    {.name = "name", .flags = HF_PARAM_REQUIRED | HF_PARAM_POSITIONAL | HF_PARAM_MCP, \
     .placeholder = shown_as, .help = "Symbol, Type.member or path:symbol; for outline a path"}
#define EXPLAIN_PARAM \
    {.name = "explain", .type = HF_PARAM_FLAG, .flags = HF_PARAM_MCP, .help = "Add the evidence"}
#define LIMIT_PARAM {.name = "limit", .type = HF_PARAM_INT, .min = 1, .help = "Most rows to give"}
#define GUESSES_PARAM \
    {.name = "guesses", .type = HF_PARAM_FLAG, .help = "Include edges that are only likely"}
// clang-format on

static const hf_param LOOKUP_PARAMS[] = {NAME_PARAM("SYMBOL"), EXPLAIN_PARAM, LIMIT_PARAM, {0}};

static const hf_param EDGE_PARAMS[] = {
    NAME_PARAM("SYMBOL"),
    EXPLAIN_PARAM,
    GUESSES_PARAM,
    {.name = "kind",
     .choices = "call read write type inherit publish setting all",
     .help = "Which edges"},
    LIMIT_PARAM,
    {0},
};

const hf_op hf_code_ops[] = {
    {.name = "index",
     .summary = "Build or refresh the code graph",
     .details = "Only changed files are read. Each `code` command does the same before it answers.",
     .example = "index",
     .params =
         (const hf_param[]){
             {.name = "rebuild", .type = HF_PARAM_FLAG, .help = "Read every file again"}, {0}},
     .run = build_index},
    {.name = "code find",
     .summary = "Find where a symbol is defined",
     .details = "Without an exact match it lists the names that hold the text or are near it.",
     .example = "code find Cart.total",
     .params = LOOKUP_PARAMS,
     .tool = "code",
     .run = find},
    {.name = "code show",
     .summary = "Print a symbol's code",
     .example = "code show billing.py:charge",
     .params = LOOKUP_PARAMS,
     .tool = "code",
     .run = show},
    {.name = "code callers",
     .summary = "List what calls or uses a symbol",
     .example = "code callers charge --explain",
     .params = EDGE_PARAMS,
     .tool = "code",
     .run = callers},
    {.name = "code callees",
     .summary = "List what a symbol calls",
     .example = "code callees checkout --kind all",
     .params = EDGE_PARAMS,
     .tool = "code",
     .run = callees},
    {.name = "code outline",
     .summary = "List the symbols of a file or folder",
     .example = "code outline src/billing.py",
     .params = (const hf_param[]){NAME_PARAM("PATH"),
                                  EXPLAIN_PARAM,
                                  LIMIT_PARAM,
                                  {.name = "uses",
                                   .type = HF_PARAM_FLAG,
                                   .help = "Also list each call and use, with what it resolves to"},
                                  {0}},
     .tool = "code",
     .run = outline},
    {.name = "code fragment",
     .summary = "Show a symbol's neighbourhood",
     .details =
         "A branch that was cut says why: boundary (a write), async (a publish), stale or limit.",
     .example = "code fragment checkout --hops 2",
     .params =
         (const hf_param[]){
             NAME_PARAM("SYMBOL"),
             EXPLAIN_PARAM,
             GUESSES_PARAM,
             {.name = "direction", .choices = "both callers callees", .help = "Which way to walk"},
             {.name = "hops",
              .type = HF_PARAM_INT,
              .min = 1,
              .max = 32,
              .help = "How far to walk (4)"},
             {.name = "nodes",
              .type = HF_PARAM_INT,
              .min = 1,
              .max = 2000,
              .help = "Most symbols (64)"},
             {.name = "edges",
              .type = HF_PARAM_INT,
              .min = 1,
              .max = 8000,
              .help = "Most edges (128)"},
             {0}},
     .tool = "code",
     .run = fragment},
    {0},
};
