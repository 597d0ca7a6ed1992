#include "memory/recall/proximity.h"

#include "base/path.h"
#include "base/text.h"
#include "code/anchor.h"
#include "code/graph/graph.h"

#include <math.h>
#include <string.h>

enum {
    MAX_TEXT_BYTES = 2000,
    MAX_OWNERS = 200,
    MAX_SYMBOLS = 4,
    MAX_NAMESAKES = 3,
    MAX_EDGES = 50
};

static const double NAMED = 1;
static const double ONE_STEP = 0.5;

static void mark(hf_search *search, size_t store, int64_t seq, double closeness) {
    hf_document *document = seq ? hf_search_read(search, store, seq) : NULL;
    if (document)
        document->closeness = fmax(document->closeness, closeness);
}

/* `about` is PATH:SYMBOL, or NULL for every anchor in the file. */
static void mark_anchored(hf_search *search, const char *path, const char *about,
                          double closeness) {
    hf_db *db = search->stores[0];
    hf_strings owners = hf_anchor_owners(db, path);
    for (size_t i = 0; i < HF_MIN(owners.count, MAX_OWNERS); i++) {
        hf_strings anchors = hf_anchor_list(search->req, db, owners.items[i]);
        if (!about || hf_strings_contain(&anchors, about))
            mark(search, 0,
                 hf_db_int(db, "SELECT seq FROM memory WHERE id = ?1",
                           HF_VALUES(hf_text(owners.items[i]))),
                 closeness);
    }
}

static void mark_definition(hf_search *search, hf_definition definition, double closeness) {
    if (!definition.symbol)
        return;
    const char *path = definition.source->path;
    mark_anchored(search, path,
                  hf_format(&search->req->arena, "%s:%s", path, definition.symbol->qualified),
                  closeness);
}

/* A name with many definitions, such as "run", says nothing about where the user is. */
static bool add_by_symbol(hf_search *search, hf_graph *graph, const char *name) {
    hf_definitions named = hf_graph_find(graph, name);
    if (named.count == 0 || named.count > MAX_NAMESAKES)
        return false;
    hf_edge_filter calls = {.kinds = HF_EDGES_CALLS};
    for (size_t i = 0; i < named.count; i++) {
        mark_definition(search, named.items[i], NAMED);
        hf_edges callers = hf_graph_callers(graph, named.items[i], calls);
        for (size_t j = 0; j < HF_MIN(callers.count, MAX_EDGES); j++)
            mark_definition(search, callers.items[j].from, ONE_STEP);
        hf_edges callees = hf_graph_callees(graph, named.items[i], calls);
        for (size_t j = 0; j < HF_MIN(callees.count, MAX_EDGES); j++)
            mark_definition(search, callees.items[j].to, ONE_STEP);
    }
    return true;
}

/* The words of `text`, where a path or a dotted name is one. */
static hf_strings names_in(hf_arena *arena, const char *text) {
    char *spaced = hf_str_copy(arena, hf_text_head(hf_str_of(text), MAX_TEXT_BYTES));
    for (char *at = spaced; *at; at++)
        if (!hf_is_word(*at) &&
            !(strchr("./-", *at) && (hf_is_word(at[1]) || strchr("./", at[1])) && at[1]))
            *at = ' ';
    return hf_strings_split(arena, hf_str_of(spaced), ' ');
}

static void add_by_code(hf_search *search, const char *text) {
    hf_req *req = search->req;
    hf_strings names = names_in(&req->arena, text);
    for (size_t i = 0; i < names.count; i++) {
        const char *path =
            hf_project_relative(&req->arena, &req->project,
                                hf_path_join(&req->arena, req->project.root, names.items[i]));
        if (strpbrk(names.items[i], "./") && !hf_empty(path))
            mark_anchored(search, path, NULL, NAMED);
    }
    hf_graph *graph = hf_graph_open(req);
    for (size_t i = 0, symbols = 0; graph && i < names.count && symbols < MAX_SYMBOLS; i++)
        if (!hf_term_is_filler(
                hf_lexicon_term(search->query->lexicon, &req->arena, hf_str_of(names.items[i]))))
            symbols += add_by_symbol(search, graph, names.items[i]);
}

static bool is_named(const hf_query *query, const char *entity) {
    hf_terms terms = hf_terms_of(query->lexicon, query->arena, hf_str_of(entity));
    for (size_t i = 0; i < terms.count; i++) {
        const hf_variant *variant = hf_map_get(&query->variant_of, terms.items[i].text);
        if (terms.items[i].kind == HF_TERM_WORD && (!variant || variant->likeness < 1))
            return false;
    }
    return terms.count > 0;
}

/* The far ends of the relations that the query touches. */
static hf_map related_entities(const hf_search *search) {
    hf_arena *arena = &search->req->arena;
    hf_map related = {0};
    for (size_t i = 0; i < search->documents.count; i++) {
        const hf_memory *edge = &search->documents.items[i]->memory;
        if (!edge->entity || !edge->target)
            continue;
        bool from_named = is_named(search->query, edge->entity);
        if (from_named != is_named(search->query, edge->target))
            hf_map_mark(arena, &related,
                        hf_str_of(hf_text_fold(
                            arena, hf_str_of(from_named ? edge->target : edge->entity))));
    }
    return related;
}

static void add_by_relations(hf_search *search) {
    hf_map related = related_entities(search);
    for (size_t store = 0; related.count > 0 && store < HF_STORES && search->stores[store];
         store++) {
        hf_rows *rows = hf_db_query(
            search->stores[store],
            "SELECT seq, entity FROM memory WHERE entity NOT NULL AND target IS NULL", NULL);
        while (hf_rows_next(rows))
            if (hf_map_get(&related,
                           hf_str_of(hf_text_fold(&search->req->arena, hf_rows_peek(rows, 1)))))
                mark(search, store, hf_rows_int(rows, 0), ONE_STEP);
    }
}

void hf_search_add_nearby(hf_search *search, const char *text) {
    add_by_relations(search);
    add_by_code(search, text);
}
