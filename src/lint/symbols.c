/* symbols.c: functions and types that the instructions name, and no file of the project does.
 * The files' words are searched, not their definitions: a library's name is used but not defined.
 */
#include "lint/checks.h"

#include "base/map.h"
#include "code/graph/graph.h"
#include "lint/tree.h"

typedef struct {
    const hf_document *document;
    int line;
    const char *name;
} mention;

typedef HF_LIST(mention) mentions;

static void add_mentions(hf_lint *lint, const hf_document *document, const hf_passage *passage,
                         mentions *all) {
    hf_arena *arena = &lint->req->arena;
    hf_regex_match match = {0};
    while (hf_regex_find(hf_lint_pattern(lint, "symbol"), hf_str_of(passage->text), match.end,
                         &match) == HF_REGEX_HIT) {
        hf_str name = match.groups[1];
        if (hf_regex_test(hf_lint_pattern(lint, "compound-name"), name) &&
            !hf_regex_test(hf_lint_pattern(lint, "placeholder"), name) &&
            !hf_lint_is_hypothetical(lint, passage, name.ptr))
            *HF_PUSH(arena, all) =
                (mention){document, hf_passage_line(passage, name.ptr), hf_str_copy(arena, name)};
    }
}

/* Returns how many names it struck off `absent`, whose values are NULL once they are found. */
static size_t strike_words(hf_arena *arena, hf_map *absent, const char *text) {
    size_t struck = 0;
    for (const char *at = text; *at;) {
        hf_str word = {at, 0};
        while (hf_is_word(at[word.len]))
            word.len++;
        if (word.len > 0 && hf_map_get(absent, word)) {
            *hf_map_entry(arena, absent, word) = NULL;
            struck++;
        }
        at += HF_MAX(word.len, 1);
    }
    return struck;
}

static void strike_present(hf_lint *lint, hf_map *absent) {
    hf_req *req = lint->req;
    const hf_strings *files = hf_tree_files(req);
    size_t left = absent->count;
    for (size_t i = 0; i < files->count && left > 0; i++) {
        if (hf_lint_matches(lint, "document", files->items[i]))
            continue;
        hf_arena scratch = {0};
        left -= strike_words(&req->arena, absent, files->items[i]);
        left -= strike_words(&req->arena, absent,
                             hf_or(hf_tree_read(req, &scratch, files->items[i]), ""));
        hf_arena_release(&scratch);
    }
}

static const char *hint_for(hf_req *req, const char *name) {
    hf_graph *graph = hf_graph_open(req);
    hf_definitions near = graph ? hf_graph_search(graph, name, 1) : (hf_definitions){0};
    if (near.count == 0 || !near.items[0].symbol)
        return "";
    return hf_format(&req->arena, "; is it now `%s` in %s?", near.items[0].symbol->name,
                     near.items[0].source->path);
}

void hf_lint_check_symbols(hf_lint *lint) {
    mentions all = {0};
    for (size_t i = 0; i < lint->documents.count; i++) {
        const hf_document *document = lint->documents.items[i];
        for (size_t j = 0; j < document->passages.count && !document->is_external; j++)
            if (document->passages.items[j].kind < HF_PASSAGE_SHELL)
                add_mentions(lint, document, &document->passages.items[j], &all);
    }
    hf_map absent = {0};
    for (size_t i = 0; i < all.count; i++)
        hf_map_mark(&lint->req->arena, &absent, hf_str_of(all.items[i].name));
    strike_present(lint, &absent);
    hf_map reported = {0};
    for (size_t i = 0; i < all.count; i++) {
        const mention *it = &all.items[i];
        const char *key = hf_format(&lint->req->arena, "%s %s", it->name, it->document->name);
        if (hf_map_get(&absent, hf_str_of(it->name)) &&
            hf_map_mark(&lint->req->arena, &reported, hf_str_of(key)))
            hf_lint_report(lint, it->document, it->line, HF_LINT_MISSING_SYMBOL,
                           "`%s` is nowhere in the code%s", it->name,
                           hint_for(lint->req, it->name));
    }
}
