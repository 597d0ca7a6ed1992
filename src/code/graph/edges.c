/* Edges, resolved when they are asked for. */
#include "code/graph/index.h"

#include <string.h>

enum {
    MAX_ALIASES = 32
};

typedef struct {
    hf_graph *graph;
    hf_definition target; /* Its `source` is NULL when every edge is wanted. */
    hf_edge_filter filter;
    hf_edges edges;
} search;

static bool is_same(hf_definition a, hf_definition b) {
    return a.symbol && b.symbol && hf_equal(a.source->path, b.source->path) &&
           hf_equal(a.symbol->qualified, b.symbol->qualified);
}

/* A handler written inline belongs to the function that registers it, if there is one. */
static hf_definition user_of(const hf_source *source, const hf_ref *ref) {
    const hf_symbol *user = hf_source_symbol(source, ref->enclosing);
    if (ref->kind == HF_REF_HANDLE)
        return (hf_definition){source, user};
    while (user && user->kind >= HF_SYMBOL_ROUTE && user->parent != HF_NO_SYMBOL)
        user = hf_source_symbol(source, user->parent);
    return (hf_definition){source, user};
}

static bool reaches_target(search *query, const hf_ref *ref, hf_definition found) {
    if (is_same(found, query->target))
        return true;
    return ref->kind == HF_REF_CALL && (query->target.symbol->flags & HF_SYMBOL_CONSTRUCTOR) &&
           found.symbol->kind == HF_SYMBOL_CLASS &&
           is_same(hf_resolve_constructor(hf_graph_resolver(query->graph), found, ref->arguments),
                   query->target);
}

static void add_edge(search *query, const hf_source *source, const hf_ref *ref,
                     hf_resolution found) {
    bool has_target = query->target.source;
    /* Whichever overload is meant, the target stands for them all. */
    if ((has_target || query->filter.merges_overloads) && found.among_overloads)
        found.certainty = HF_EXACT;
    if (found.certainty < (query->filter.guesses ? HF_GUESS : HF_EXACT))
        return;
    if (has_target && !reaches_target(query, ref, found.target)) {
        if (!query->filter.guesses ||
            !hf_resolve_may_override(hf_graph_resolver(query->graph), query->target, found.target))
            return;
        found = (hf_resolution){HF_GUESS, query->target,
                                .evidence = "a call of the method that it overrides"};
    }
    *HF_PUSH(&query->graph->req->arena, &query->edges) =
        (hf_edge){user_of(source, ref), found.target, ref, found.certainty, found.evidence};
}

static void follow(search *query, const hf_source *source, const hf_ref *ref) {
    hf_resolver *resolver = hf_graph_resolver(query->graph);
    if (!(query->filter.kinds & HF_EDGES_OF(ref->kind)))
        return;
    if (ref->kind != HF_REF_PUBLISH && ref->kind != HF_REF_SETTING) {
        add_edge(query, source, ref, hf_resolve(resolver, source, ref));
        return;
    }
    hf_resolution found = {.evidence =
                               ref->kind == HF_REF_PUBLISH ? "the same topic" : "the same key"};
    hf_definitions targets = hf_resolve_wired(resolver, ref, &found.certainty);
    for (size_t i = 0; i < targets.count; i++) {
        found.target = targets.items[i];
        add_edge(query, source, ref, found);
    }
}

static int by_use(const void *a, const void *b) {
    const hf_edge *left = a;
    const hf_edge *right = b;
    int order = strcmp(left->from.source->path, right->from.source->path);
    if (order == 0)
        order = (left->ref->byte > right->ref->byte) - (left->ref->byte < right->ref->byte);
    return order ? order : strcmp(left->to.source->path, right->to.source->path);
}

static bool stands_for_target(search *query, const hf_source *source, const hf_import *import) {
    hf_definition found = hf_resolve_import(hf_graph_resolver(query->graph), source, import);
    return is_same(found, query->target) ||
           (found.source && !found.symbol &&
            hf_equal(found.source->path, query->target.source->path));
}

/* Imports and exports give the target other names. */
static void add_aliases(search *query, const hf_source *source, const char *name,
                        hf_strings *names) {
    for (size_t i = 0; i < source->imports.count; i++) {
        const hf_import *import = &source->imports.items[i];
        bool is_own = hf_equal(source->path, query->target.source->path);
        const char *taken = import->name ? import->name : "default";
        if (!import->local || names->count >= MAX_ALIASES || !(is_own || hf_ends(taken, name)))
            continue;
        const char *alias = hf_equal(import->local, "module.exports") ? "default" : import->local;
        if (!hf_strings_contain(names, alias) && stands_for_target(query, source, import))
            hf_strings_add(&query->graph->req->arena, names, alias);
    }
}

static hf_strings first_names(search *query) {
    hf_arena *arena = &query->graph->req->arena;
    const hf_symbol *symbol = query->target.symbol;
    const hf_symbol *parent = hf_source_symbol(query->target.source, symbol->parent);
    hf_strings names = {0};
    hf_strings_add(arena, &names, symbol->kind == HF_SYMBOL_KEY ? symbol->qualified : symbol->name);
    if (parent && (symbol->flags & HF_SYMBOL_CONSTRUCTOR))
        hf_strings_add_unique(arena, &names, parent->name);
    if (symbol->kind == HF_SYMBOL_CLASS || (symbol->flags & HF_SYMBOL_CONSTRUCTOR))
        hf_strings_add(arena, &names, "super");
    return names;
}

hf_edges hf_graph_callers(hf_graph *graph, hf_definition target, hf_edge_filter filter) {
    search query = {graph, target, filter};
    if (!target.symbol)
        return query.edges;
    hf_resolver *resolver = hf_graph_resolver(graph);
    hf_strings names = first_names(&query);
    for (size_t at = 0; at < names.count; at++) {
        const char *name = names.items[at];
        hf_strings paths = hf_index_mentioning(graph, name);
        hf_strings_add_unique(&graph->req->arena, &paths, target.source->path);
        for (size_t i = 0; i < paths.count && hf_req_time_left_ms(graph->req) > 0; i++) {
            const hf_source *source = hf_resolver_source(resolver, paths.items[i]);
            if (!source)
                continue;
            add_aliases(&query, source, name, &names);
            for (size_t r = 0; r < source->refs.count; r++) {
                const hf_ref *ref = &source->refs.items[r];
                /* "#3" goes by any local name, such as `cls`. */
                bool is_numbered = ref->chain[0] == '#' && !strchr(ref->chain, '.') &&
                                   hf_equal(source->path, target.source->path);
                if (is_numbered ? at == 0 : hf_equal(ref->name, name))
                    follow(&query, source, ref);
            }
        }
    }
    HF_SORT(&query.edges, by_use);
    return query.edges;
}

static bool belongs_to(hf_definition user, const hf_symbol *whole) {
    const hf_symbol *symbol = user.symbol;
    bool has_members = !hf_symbol_is_callable(whole);
    while (
        symbol && symbol != whole &&
        (has_members || symbol->kind >= HF_SYMBOL_ROUTE || (symbol->flags & HF_SYMBOL_ANONYMOUS)))
        symbol = hf_source_symbol(user.source, symbol->parent);
    return symbol == whole;
}

hf_edges hf_graph_callees(hf_graph *graph, hf_definition from, hf_edge_filter filter) {
    search query = {graph, .filter = filter};
    const hf_source *source = from.source;
    for (size_t i = 0; i < source->refs.count && hf_req_time_left_ms(graph->req) > 0; i++) {
        const hf_ref *ref = &source->refs.items[i];
        if (!from.symbol ||
            belongs_to((hf_definition){source, hf_source_symbol(source, ref->enclosing)},
                       from.symbol))
            follow(&query, source, ref);
    }
    HF_SORT(&query.edges, by_use);
    return query.edges;
}
