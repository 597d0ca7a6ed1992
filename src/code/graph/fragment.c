#include "code/graph/fragment.h"

#include "code/graph/index.h"

/* Calls are taken first, so that reads do not use up the limits. */
static const unsigned FLOW = HF_EDGES_CALLS | HF_EDGES_OF(HF_REF_PUBLISH) |
                             HF_EDGES_OF(HF_REF_WRITE) | HF_EDGES_OF(HF_REF_INHERIT);
static const unsigned DATA = HF_EDGES_OF(HF_REF_READ) | HF_EDGES_OF(HF_REF_SETTING);

typedef struct {
    hf_graph *graph;
    hf_fragment_limits limits;
    hf_fragment fragment;
} walk;

static void stop(walk *state, size_t node, const char *reason, const char *why) {
    hf_fragment_node *stopped = &state->fragment.nodes.items[node];
    if (!stopped->stop) {
        stopped->stop = reason;
        stopped->why = why;
    }
}

/* Overloads are one node: a call often cannot tell them apart. */
static bool is_overload(const hf_symbol *a, const hf_symbol *b) {
    return a && b && a->kind == b->kind && !((a->flags | b->flags) & HF_SYMBOL_LOCAL) &&
           hf_equal(a->qualified, b->qualified);
}

static size_t node_at(const walk *state, hf_definition at) {
    for (size_t i = 0; i < state->fragment.nodes.count; i++) {
        hf_definition known = state->fragment.nodes.items[i].at;
        if (known.source == at.source &&
            (known.symbol == at.symbol || is_overload(known.symbol, at.symbol)))
            return i;
    }
    return HF_NOT_FOUND;
}

static bool has_link(const walk *state, hf_fragment_link link) {
    for (size_t i = 0; i < state->fragment.links.count; i++) {
        const hf_fragment_link *known = &state->fragment.links.items[i];
        if (known->from == link.from && known->to == link.to &&
            known->edge.ref->kind == link.edge.ref->kind)
            return true;
    }
    return false;
}

/* Macros make much sound C look broken. */
static bool is_half_written(hf_definition at) {
    return at.symbol && (at.symbol->flags & HF_SYMBOL_BROKEN) &&
           !hf_str_among(hf_str_of(at.source->language->name), "c cpp");
}

static size_t add_node(walk *state, hf_fragment_node node, hf_ref_kind reached_by) {
    size_t index = state->fragment.nodes.count;
    *HF_PUSH(&state->graph->req->arena, &state->fragment.nodes) = node;
    if (is_half_written(node.at))
        stop(state, index, "stale", "it has a syntax error now");
    else if (reached_by == HF_REF_WRITE && !node.is_upstream)
        stop(state, index, "boundary", "state is written here");
    else if (reached_by == HF_REF_PUBLISH)
        stop(state, index, "async", "the other side of a publish");
    return index;
}

static void take(walk *state, size_t origin, hf_edge edge, bool is_upstream) {
    hf_definition far = is_upstream ? edge.from : edge.to;
    size_t node = node_at(state, far);
    hf_fragment_link link = {edge, is_upstream ? node : origin, is_upstream ? origin : node};
    int hops = state->fragment.nodes.items[origin].hops + 1;
    if (node != HF_NOT_FOUND && has_link(state, link))
        return;
    if (hops > state->limits.hops) {
        stop(state, origin, "limit", "hops");
    } else if (state->fragment.links.count >= state->limits.edges) {
        stop(state, origin, "limit", "edges");
    } else if (node == HF_NOT_FOUND && state->fragment.nodes.count >= state->limits.nodes) {
        stop(state, origin, "limit", "nodes");
    } else {
        if (node == HF_NOT_FOUND)
            *(is_upstream ? &link.from : &link.to) =
                add_node(state, (hf_fragment_node){far, hops, is_upstream}, edge.ref->kind);
        *HF_PUSH(&state->graph->req->arena, &state->fragment.links) = link;
    }
}

/* Branches that end with no node to show for it. */
static void note_loose_ends(walk *state, size_t node) {
    hf_arena *arena = &state->graph->req->arena;
    hf_definition at = state->fragment.nodes.items[node].at;
    for (size_t i = 0; i < at.source->refs.count; i++) {
        const hf_ref *ref = &at.source->refs.items[i];
        if (hf_source_symbol(at.source, ref->enclosing) != at.symbol ||
            (ref->kind != HF_REF_CALL && ref->kind != HF_REF_PUBLISH))
            continue;
        hf_certainty certainty =
            hf_resolve(hf_graph_resolver(state->graph), at.source, ref).certainty;
        if (certainty == HF_MISSING)
            stop(state, node, "stale",
                 hf_format(arena, "it calls %s, which does not exist", ref->name));
        else if (ref->kind == HF_REF_PUBLISH &&
                 certainty < (state->limits.guesses ? HF_GUESS : HF_EXACT))
            stop(state, node, "async", hf_format(arena, "it publishes %s", ref->name));
    }
}

static void take_callees(walk *state, size_t origin, hf_definition body, hf_edge_filter filter) {
    for (size_t i = 0; i < body.source->symbols.count; i++) {
        const hf_symbol *symbol = &body.source->symbols.items[i];
        if (symbol != body.symbol && !is_overload(symbol, body.symbol))
            continue;
        hf_edges edges =
            hf_graph_callees(state->graph, (hf_definition){body.source, symbol}, filter);
        for (size_t e = 0; e < edges.count; e++)
            take(state, origin, edges.items[e], false);
    }
}

static void expand(walk *state, size_t index, unsigned kinds) {
    hf_fragment_node node = state->fragment.nodes.items[index];
    hf_edge_filter filter = {kinds, state->limits.guesses, .merges_overloads = true};
    bool is_start = node.hops == 0;
    if (!node.at.symbol || (node.stop && !is_start))
        return;
    if (state->limits.follows_callees && (is_start || !node.is_upstream)) {
        /* Calling a class runs its constructor, not all of its methods. */
        hf_definition body = node.at;
        if (!is_start && hf_symbol_is_type(body.symbol))
            body = hf_resolve_constructor(hf_graph_resolver(state->graph), body, HF_ANY_COUNT);
        if (body.symbol)
            take_callees(state, index, body, filter);
    }
    if (state->limits.follows_callers && (is_start || (node.is_upstream && kinds == FLOW))) {
        hf_edges edges = hf_graph_callers(state->graph, node.at, filter);
        for (size_t i = 0; i < edges.count; i++)
            take(state, index, edges.items[i], true);
    }
}

hf_fragment hf_graph_fragment(hf_graph *graph, hf_definitions starts, hf_fragment_limits limits) {
    walk state = {graph, limits};
    for (size_t i = 0; i < starts.count && state.fragment.nodes.count < limits.nodes; i++)
        if (node_at(&state, starts.items[i]) == HF_NOT_FOUND)
            add_node(&state, (hf_fragment_node){starts.items[i]}, HF_REF_CALL);
    for (size_t first = 0, end; first < (end = state.fragment.nodes.count); first = end) {
        for (size_t i = first; i < end; i++)
            expand(&state, i, FLOW);
        for (size_t i = first; i < end; i++) {
            expand(&state, i, DATA);
            if (limits.follows_callees && !state.fragment.nodes.items[i].is_upstream)
                note_loose_ends(&state, i);
        }
    }
    return state.fragment;
}
