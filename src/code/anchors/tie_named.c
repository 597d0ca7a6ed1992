/* tie_named.c: the paths and symbols that a sentence names. A wrong anchor would have a true
 * statement labelled stale, so a plain word never counts on its own. */
#include "code/anchors/tie.h"

#include "base/path.h"
#include "code/locate.h"

#include <string.h>

enum {
    MAX_MENTIONS = 12,
    MAX_SEARCHED_NAMES = 4,
    MAX_WORD_BYTES = 200,
    MAX_EXTENSION_BYTES = 11
};

static const char DEFINING_WORDS[] = "function method class constant struct interface enum macro";

typedef struct {
    const char *word;
    bool is_code; /* By its spelling; else only by its place, as in "charge in billing.py". */
} mention;

typedef HF_LIST(mention) mentions;

static bool is_name_char(char c) {
    return hf_is_word(c) || (c && strchr("./:-@$", c));
}

static bool is_spelled_as_code(hf_str word) {
    for (size_t i = 1; i + 1 < word.len; i++) {
        char before = word.ptr[i - 1];
        char c = word.ptr[i];
        if (c == '_' || c == '/' || c == '.' || c == ':' ||
            (hf_is_upper(c) && hf_is_letter(before) && !hf_is_upper(before)))
            return true;
    }
    return hf_str_starts(word, ".") && word.len > 1;
}

static mentions mentions_in(hf_arena *arena, const char *text) {
    mentions found = {0};
    hf_str previous = {0};
    for (const char *at = text; *at && found.count < MAX_MENTIONS;) {
        hf_str word = {at, 0};
        while (is_name_char(at[word.len]))
            word.len++;
        at += HF_MAX(word.len, 1);
        while (word.len > 0 && strchr(".:-", word.ptr[word.len - 1]))
            word.len--;
        if (word.len == 0 || word.len > MAX_WORD_BYTES || hf_str_find(word, "://") != HF_NOT_FOUND)
            continue;
        bool is_quoted = word.ptr > text && word.ptr[-1] == '`' && *at == '`';
        bool is_called = *at == '(' && !hf_starts(at, "(s)");
        bool is_code = is_quoted || is_called || is_spelled_as_code(word) ||
                       hf_str_among(word, "Makefile Dockerfile Gemfile Jenkinsfile");
        hf_str next = hf_str_trim(hf_str_of(at));
        next.len = strcspn(next.ptr, " ,.");
        if (is_code || hf_str_among(previous, DEFINING_WORDS) ||
            hf_str_among(next, DEFINING_WORDS) || hf_str_is(next, "in"))
            *HF_PUSH(arena, &found) = (mention){hf_str_copy(arena, word), is_code};
        previous = word;
    }
    return found;
}

static bool looks_like_file(const char *word) {
    const char *extension = hf_path_extension(word);
    return strlen(extension) > 1 && strlen(extension) <= MAX_EXTENSION_BYTES &&
           hf_is_letter(extension[1]) && hf_language_of(word);
}

/* A whole path, or the end of just one file's. */
static const hf_source *file_named(hf_req *req, const char *word) {
    hf_arena *arena = &req->arena;
    const char *bases[] = {req->project.root, req->cwd};
    for (size_t i = 0; i < HF_COUNT(bases); i++) {
        const char *path =
            hf_project_relative(arena, &req->project, hf_path_join(arena, bases[i], word));
        if (!hf_empty(path) && !hf_starts(path, ".git/") && hf_locate_text(req, path).ptr)
            return hf_locate_source(req, path);
    }
    hf_strings all = looks_like_file(word) ? hf_locate_files(req) : (hf_strings){0};
    const char *tail = hf_format(arena, "/%s", word);
    const char *only = NULL;
    for (size_t i = 0; i < all.count; i++) {
        if (!hf_ends(all.items[i], tail))
            continue;
        if (only)
            return NULL;
        only = all.items[i];
    }
    return only ? hf_locate_source(req, only) : NULL;
}

/* `billing.charge` names `charge` of billing.py. */
static hf_definition only_definition(hf_req *req, const char *name) {
    const char *dot = strchr(name, '.');
    hf_definitions found = hf_locate_definitions(req, name, false);
    const char *module = NULL;
    if (found.count == 0 && dot) {
        found = hf_locate_definitions(req, dot + 1, false);
        module = hf_format(&req->arena, "%.*s.", (int)(dot - name), name);
    }
    hf_definition only = {0};
    for (size_t i = 0; i < found.count; i++) {
        hf_definition each = found.items[i];
        if ((module && !hf_starts(hf_path_name(each.source->path), module)) ||
            (each.symbol->flags & HF_SYMBOL_IMPLICIT))
            continue;
        if (only.symbol && (only.source != each.source ||
                            !hf_equal(only.symbol->qualified, each.symbol->qualified)))
            return (hf_definition){0};
        only = each;
    }
    return only;
}

/* Returns whether one of `files` defines `name`. */
static bool add_from_files(hf_arena *arena, hf_definitions *named, size_t files, const char *name) {
    for (size_t i = 0; i < files; i++) {
        const hf_source *source = named->items[i].source;
        const hf_symbol *symbol = hf_source_find(source, name);
        if (symbol) {
            *HF_PUSH(arena, named) = (hf_definition){source, symbol};
            return true;
        }
    }
    return false;
}

/* A file gives way to its symbols, and a class to its members. */
static bool has_narrower(const hf_definitions *named, hf_definition wide) {
    for (size_t i = 0; i < named->count; i++) {
        const hf_symbol *other = named->items[i].symbol;
        if (named->items[i].source == wide.source && other &&
            (!wide.symbol || hf_source_symbol(wide.source, other->parent) == wide.symbol))
            return true;
    }
    return false;
}

hf_ties hf_ties_named(hf_req *req, const char *text) {
    hf_arena *arena = &req->arena;
    mentions words = mentions_in(arena, text);
    hf_definitions named = {0};
    for (size_t i = 0; i < words.count; i++) {
        mention *each = &words.items[i];
        size_t length = strcspn(each->word, ":");
        const hf_source *source =
            each->is_code ? file_named(req, hf_str_copy(arena, (hf_str){each->word, length}))
                          : NULL;
        if (!source)
            continue;
        *HF_PUSH(arena, &named) = (hf_definition){source, NULL};
        *each = (mention){each->word + length + strspn(each->word + length, ":"), false};
    }
    size_t files = named.count;
    size_t searched = 0;
    for (size_t i = 0; i < words.count; i++) {
        const char *name = words.items[i].word;
        if (!*name || hf_is_digit(*name) || add_from_files(arena, &named, files, name) ||
            !words.items[i].is_code || strpbrk(name, "/-@") || looks_like_file(name) ||
            searched++ >= MAX_SEARCHED_NAMES)
            continue;
        hf_definition only = only_definition(req, name);
        if (only.symbol)
            *HF_PUSH(arena, &named) = only;
    }
    hf_ties ties = {0};
    for (size_t i = 0; i < named.count; i++)
        if (!has_narrower(&named, named.items[i]))
            *HF_PUSH(arena, &ties) = hf_tie_to(req, named.items[i]);
    return ties;
}
