/* graph.h: the worktree's index, and the questions that it answers.
 *
 * The index holds what each file says on its own. Edges are resolved when they are asked for, so
 * a change to one file never leaves a wrong edge in another. Each file that an answer uses is
 * checked against the disk first; only hf_graph_update() finds files that are new to a name. */
#pragma once

#include "code/graph/resolve.h"

typedef struct hf_graph hf_graph;

/* The index, with the touched files refreshed; once per request. NULL, and no error, if there is
 * none or it is unusable. */
hf_graph *hf_graph_open(hf_req *req);

typedef struct {
    bool rebuild;
    size_t max_bytes; /* With more to parse it does nothing, and fails with HF_ERR_BUSY; 0: any. */
} hf_index_options;

typedef struct {
    size_t parsed;
    size_t unchanged;
    size_t removed;
} hf_index_changes;

/* Creates or repairs the index, and brings it up to date with the whole worktree. Waits for
 * another process that is doing the same. Not for hooks. */
hf_status hf_graph_update(hf_req *req, hf_index_options options, hf_graph **graph,
                          hf_index_changes *changes);

/* Indexes a small project at once, and a larger one in another process. Never fails. */
void hf_graph_start(hf_req *req);

typedef struct {
    int64_t files;
    int64_t lines;
    int64_t symbols;
    int64_t with_errors;
    int64_t skipped;
} hf_index_totals;

hf_index_totals hf_graph_totals(hf_graph *graph);

/* The indexed files that have symbols, in the folder ("" for all), sorted. */
hf_strings hf_graph_files(hf_graph *graph, const char *folder);

/* Notes that a file (relative to the project) has changed, for the next hf_graph_open() to refresh
 * it. Opens no database, and does nothing without an index. */
void hf_graph_touch(hf_req *req, const char *path);

/* Resolves through the index, which also knows definitions that no import leads to. */
hf_resolver *hf_graph_resolver(hf_graph *graph);

/* The definitions of NAME, Type.NAME or PATH:NAME, by path and line. A prototype is left out if
 * its definition is found. */
hf_definitions hf_graph_find(hf_graph *graph, const char *name);

/* Up to `limit` definitions whose name holds `text`, ignoring case, or is a typo away from it. */
hf_definitions hf_graph_search(hf_graph *graph, const char *text, size_t limit);

typedef struct {
    hf_definition from;
    hf_definition to;
    const hf_ref *ref; /* In `from.source`. */
    hf_certainty certainty;
    const char *evidence;
} hf_edge;

typedef HF_LIST(hf_edge) hf_edges;

#define HF_EDGES_OF(ref_kind) (1U << (ref_kind))
#define HF_EDGES_CALLS (HF_EDGES_OF(HF_REF_CALL) | HF_EDGES_OF(HF_REF_HANDLE))
#define HF_EDGES_ALL (~0U)

typedef struct {
    unsigned kinds;
    bool guesses;
    bool merges_overloads; /* A call of one of several overloads is exact. Callers always do. */
} hf_edge_filter;

/* One edge for each use, by path and line. `target` is matched by path and qualified name, so it
 * may come from any parse of its file. A `from` without a symbol is its whole file, and a type
 * includes its members. They stop early when the request's time runs out. */
hf_edges hf_graph_callers(hf_graph *graph, hf_definition target, hf_edge_filter filter);
hf_edges hf_graph_callees(hf_graph *graph, hf_definition from, hf_edge_filter filter);
