/* fragment.h: the neighbourhood of a symbol, and why each branch of it ends. */
#pragma once

#include "code/graph/graph.h"

typedef struct {
    int hops;
    size_t nodes;
    size_t edges;
    bool follows_callers;
    bool follows_callees;
    bool guesses;
} hf_fragment_limits;

typedef struct {
    hf_definition at;
    int hops;
    bool is_upstream;
    const char *stop; /* "boundary", "async", "stale", "limit", or NULL where nothing was cut. */
    const char *why;
} hf_fragment_node;

typedef struct {
    hf_edge edge;
    size_t from; /* Indexes into the nodes. */
    size_t to;
} hf_fragment_link;

typedef struct {
    HF_LIST(hf_fragment_node) nodes; /* Nearest first. */
    HF_LIST(hf_fragment_link) links;
} hf_fragment;

hf_fragment hf_graph_fragment(hf_graph *graph, hf_definitions starts, hf_fragment_limits limits);
