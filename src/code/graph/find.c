/* Finding definitions by name. */
#include "base/path.h"
#include "base/text.h"
#include "code/graph/index.h"

#include <string.h>

static void add_matches(hf_graph *graph, const char *path, const char *name,
                        hf_definitions *found) {
    const hf_source *source = hf_resolver_source(hf_graph_resolver(graph), path);
    int64_t line = 0;
    bool is_line = hf_str_to_int(hf_str_of(name), &line);
    const hf_symbol *around = NULL;
    for (size_t i = 0; source && i < source->symbols.count; i++) {
        const hf_symbol *symbol = &source->symbols.items[i];
        if (hf_symbol_matches(symbol, name))
            *HF_PUSH(&graph->req->arena, found) = (hf_definition){source, symbol};
        else if (is_line && symbol->first_line <= line && line <= symbol->last_line &&
                 !(symbol->flags & HF_SYMBOL_IMPLICIT) &&
                 (!around || around->line != line || symbol->line == line))
            around = symbol;
    }
    if (around)
        *HF_PUSH(&graph->req->arena, found) = (hf_definition){source, around};
}

static int by_place(const void *a, const void *b) {
    const hf_definition *left = a;
    const hf_definition *right = b;
    int order = strcmp(left->source->path, right->source->path);
    return order ? order : (left->symbol > right->symbol) - (left->symbol < right->symbol);
}

static bool is_defined_among(const hf_definitions *all, const hf_symbol *prototype) {
    for (size_t i = 0; i < all->count; i++)
        if (!(all->items[i].symbol->flags & HF_SYMBOL_DECLARED) &&
            hf_equal(all->items[i].symbol->qualified, prototype->qualified))
            return true;
    return false;
}

static hf_definitions tidied(hf_arena *arena, hf_definitions all) {
    HF_SORT(&all, by_place);
    hf_definitions kept = {0};
    for (size_t i = 0; i < all.count; i++) {
        const hf_symbol *symbol = all.items[i].symbol;
        if ((i == 0 || symbol != all.items[i - 1].symbol) &&
            !((symbol->flags & HF_SYMBOL_DECLARED) && is_defined_among(&all, symbol)))
            *HF_PUSH(arena, &kept) = all.items[i];
    }
    return kept;
}

static hf_definitions find_anywhere(hf_graph *graph, const char *name) {
    hf_definitions found = {0};
    /* A config key or a topic has dots of its own, so each tail may be the name. */
    for (const char *tail = name; *tail; tail++) {
        if (tail != name && !strchr(".:#", tail[-1]))
            continue;
        hf_strings paths = hf_index_defining(graph, tail);
        for (size_t i = 0; i < paths.count; i++)
            add_matches(graph, paths.items[i], name, &found);
    }
    return found;
}

/* "billing.charge" and "shop::cart::total" start with where the symbol is. */
static hf_definitions find_in_module(hf_graph *graph, const char *name) {
    hf_arena *arena = &graph->req->arena;
    hf_definitions found = {0};

    while (found.count == 0 && name[strcspn(name, ".:")]) {
        hf_str module = {name, strcspn(name, ".:")};
        name += module.len + strspn(name + module.len, ".:");
        hf_definitions all = find_anywhere(graph, name);
        for (size_t i = 0; i < all.count; i++) {
            const char *path = hf_format(arena, "/%s", all.items[i].source->path);
            if (hf_contains(path, hf_format(arena, "/%.*s.", HF_STR_ARG(module))) ||
                hf_str_is(module, hf_path_name(hf_path_parent(arena, path))))
                *HF_PUSH(arena, &found) = all.items[i];
        }
    }
    return found;
}

hf_definitions hf_graph_find(hf_graph *graph, const char *name) {
    hf_req *req = graph->req;
    hf_definitions found = {0};
    const char *colon = strchr(name, ':');
    if (colon && colon[1] != ':') {
        const char *path = hf_str_copy(&req->arena, (hf_str){name, (size_t)(colon - name)});
        const char *near = hf_project_relative(&req->arena, &req->project,
                                               hf_path_join(&req->arena, req->cwd, path));
        if (near)
            add_matches(graph, near, colon + 1, &found);
        if (found.count == 0 && hf_index_file(graph, path))
            add_matches(graph, path, colon + 1, &found);
    }
    if (found.count == 0)
        found = find_anywhere(graph, name);
    if (found.count == 0)
        found = find_in_module(graph, name);
    return tidied(&req->arena, found);
}

static bool resembles(const hf_symbol *symbol, const char *text) {
    size_t length = strlen(text);
    size_t slack = length < 4 ? 0 : length < 8 ? 1 : 2;
    return strcasestr(strpbrk(text, "./") ? symbol->qualified : symbol->name, text) ||
           (strlen(symbol->name) + slack >= length && strlen(symbol->name) <= length + slack &&
            hf_text_distance(hf_str_of(symbol->name), hf_str_of(text)) <= slack);
}

static void add_resembling(hf_arena *arena, const hf_source *source, const char *text, size_t limit,
                           hf_definitions *found) {
    for (size_t i = 0; source && i < source->symbols.count && found->count < limit; i++)
        if (resembles(&source->symbols.items[i], text))
            *HF_PUSH(arena, found) = (hf_definition){source, &source->symbols.items[i]};
}

hf_definitions hf_graph_search(hf_graph *graph, const char *text, size_t limit) {
    hf_definitions found = {0};
    hf_index_list(graph);
    for (size_t i = 0; i < graph->files.count && found.count < limit; i++) {
        const hf_indexed_file *file = &graph->files.items[i];
        /* Only the files that match are kept in memory. */
        hf_arena scratch = {0};
        hf_definitions sample = {0};
        if (file->defined.len > 0)
            add_resembling(&scratch, hf_index_read(graph, &scratch, file), text, 1, &sample);
        if (sample.count > 0)
            add_resembling(&graph->req->arena,
                           hf_resolver_source(hf_graph_resolver(graph), file->path), text, limit,
                           &found);
        hf_arena_release(&scratch);
    }
    return tidied(&graph->req->arena, found);
}
