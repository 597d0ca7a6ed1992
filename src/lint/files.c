/* files.c: finding the instruction files of each host, and following their imports. */
#include "lint/checks.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "lint/tree.h"
#include "memory/loaded.h"

#include <string.h>

enum {
    MAX_FILE_BYTES = 512 * 1024,
    MAX_IMPORT_DEPTH = 5
};

enum {
    CLAUDE = 1,
    AGENTS = 2,
    GEMINI = 4,
    CURSOR = 8,
    COPILOT = 16
};

/* Each also counts in a subfolder, for which alone it is then loaded. */
static const struct {
    const char *pattern;
    unsigned host;
} PLACES[] = {
    {"{CLAUDE.md,CLAUDE.local.md,.claude/CLAUDE.md,.claude/rules/**/*.md}", CLAUDE},
    {"{AGENTS.md,AGENTS.override.md}", AGENTS},
    {"GEMINI.md", GEMINI},
    {"{.cursorrules,.cursor/rules/**/*.mdc,.cursor/rules/**/*.md}", CURSOR},
    {"{.github/copilot-instructions.md,.github/instructions/**/*.instructions.md}", COPILOT},
};

static hf_document *add_file(hf_lint *lint, const char *path, unsigned hosts, bool is_scoped,
                             int depth);

static unsigned host_of(hf_arena *arena, const char *path, bool *is_nested) {
    for (size_t i = 0; i < HF_COUNT(PLACES); i++) {
        if (!hf_path_matches(hf_format(arena, "**/%s", PLACES[i].pattern), path))
            continue;
        *is_nested = !hf_path_matches(hf_format(arena, "/%s", PLACES[i].pattern), path);
        return PLACES[i].host;
    }
    return 0;
}

static bool is_in_code(const hf_passage *passage, const char *at) {
    bool in_code = false;
    for (const char *c = passage->text; c < at; c++)
        in_code ^= *c == '`';
    return in_code;
}

/* "@types/node" and "@alice" are no files, so only a document is missed. */
static void add_import(hf_lint *lint, const hf_document *from, int line, const char *name,
                       int depth) {
    hf_req *req = lint->req;
    const char *path = hf_path_join(&req->arena, hf_path_parent(&req->arena, from->path), name);
    /* A repository's file must not direct a read outside the worktree. */
    if (!hf_path_within(req->project.root, path) || !hf_lint_matches(lint, "document", name))
        return;
    if (hf_file_exists(path))
        add_file(lint, path, from->hosts, from->is_scoped, depth + 1);
    else if (!hf_tree_ignores(req, path))
        hf_lint_report(lint, from, line, HF_LINT_MISSING_PATH,
                       "the import `@%s` does not exist, so nothing is loaded", name);
}

static void add_imports(hf_lint *lint, const hf_document *document, int depth) {
    for (size_t i = 0; i < document->passages.count && depth < MAX_IMPORT_DEPTH; i++) {
        const hf_passage *passage = &document->passages.items[i];
        hf_regex_match match = {0};
        while (passage->kind < HF_PASSAGE_SHELL &&
               hf_regex_find(hf_lint_pattern(lint, "import"), hf_str_of(passage->text), match.end,
                             &match) == HF_REGEX_HIT)
            if (!is_in_code(passage, match.groups[1].ptr))
                add_import(lint, document, hf_passage_line(passage, match.groups[1].ptr),
                           hf_str_copy(&lint->req->arena, match.groups[1]), depth);
    }
}

static void read_document(hf_lint *lint, hf_document *document) {
    hf_arena *arena = &lint->req->arena;
    hf_str content;
    hf_err err;
    document->content = hf_str_of("");
    if (hf_file_read(arena, document->path, MAX_FILE_BYTES, &content, &err) != HF_OK)
        hf_lint_report(lint, document, 1, HF_LINT_UNREADABLE, "%s", err.message);
    else if (memchr(content.ptr, '\0', content.len))
        hf_lint_report(lint, document, 1, HF_LINT_UNREADABLE,
                       "it is UTF-16 or binary; save it as UTF-8");
    else
        document->content = hf_str_of(hf_text_repair(arena, hf_str_skip_bom(content)));
    hf_document_parse(arena, document);
}

static bool scopes_itself(hf_lint *lint, const hf_document *document) {
    const char *matter = hf_str_copy(&lint->req->arena, hf_front_matter(document->content));
    return hf_lint_matches(lint, "scope", matter) && !hf_lint_matches(lint, "no-scope", matter);
}

static hf_document *find_document(const hf_lint *lint, const char *path) {
    for (size_t i = 0; i < lint->documents.count; i++)
        if (hf_equal(lint->documents.items[i]->path, path))
            return lint->documents.items[i];
    return NULL;
}

/* CLAUDE.md is often a link to AGENTS.md: that is one document with two hosts. */
static hf_document *add_file(hf_lint *lint, const char *path, unsigned hosts, bool is_scoped,
                             int depth) {
    hf_req *req = lint->req;
    const char *target = hf_file_resolve(&req->arena, path);
    const char *name = hf_path_within(req->project.root, target);
    bool leads_outside = !name && hf_path_within(req->project.root, path);
    if (leads_outside || hf_req_is_private(req, target))
        return NULL;
    hf_document *document = find_document(lint, target);
    if (!document) {
        document = HF_NEW(&req->arena, hf_document, 1);
        *document = (hf_document){
            .path = target, .name = hf_or(name, target), .is_external = !name, .is_scoped = true};
        *HF_PUSH(&req->arena, &lint->documents) = document;
        read_document(lint, document);
    }
    is_scoped = document->is_scoped && (is_scoped || scopes_itself(lint, document));
    if (is_scoped == document->is_scoped && (document->hosts & hosts) == hosts)
        return document;
    document->hosts |= hosts;
    document->is_scoped = is_scoped;
    add_imports(lint, document, depth);
    return document;
}

static void add_project_files(hf_lint *lint) {
    hf_req *req = lint->req;
    hf_strings excluded = hf_config_list(&req->config, "lint.exclude");
    const hf_strings *files = hf_tree_files(req);
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i];
        bool is_nested = false;
        bool may_be_one = hf_contains(path, ".md") || hf_ends(path, "rules");
        unsigned host = may_be_one ? host_of(&req->arena, path, &is_nested) : 0;
        if (host && !hf_path_matches_any(&excluded, path))
            add_file(lint, hf_path_join(&req->arena, req->project.root, path), host, is_nested, 0);
    }
    /* These are the user's own, and those that git ignores. The auto-memory is the agent's. */
    const hf_strings *loaded = &hf_loaded_read(req, lint->db)->paths;
    for (size_t i = 0; i < loaded->count; i++) {
        const char *path = loaded->items[i];
        const char *name = hf_path_within(req->project.root, path);
        if (!hf_ends(path, "/memory/MEMORY.md") &&
            !find_document(lint, hf_file_resolve(&req->arena, path)) &&
            !(name && hf_path_matches_any(&excluded, name)))
            add_file(lint, path, CLAUDE, false, 0);
    }
}

hf_status hf_lint_read_files(hf_lint *lint, const hf_strings *paths) {
    hf_req *req = lint->req;
    if (paths->count == 0)
        add_project_files(lint);
    for (size_t i = 0; i < paths->count; i++) {
        const char *path =
            hf_file_resolve(&req->arena, hf_path_join(&req->arena, req->cwd, paths->items[i]));
        bool is_nested;
        unsigned host = host_of(&req->arena, path + 1, &is_nested);
        if (hf_file_stat(path).type != HF_FILE_REGULAR)
            return hf_fail(&req->err, HF_ERR_NOT_FOUND,
                           "'%s' is not a file; name none to check all of the project's",
                           paths->items[i]);
        if (!add_file(lint, path, host ? host : CLAUDE, false, 0))
            return hf_fail(&req->err, HF_ERR_REFUSED,
                           "'%s' matches privacy.paths, so it is not read", paths->items[i]);
    }
    return HF_OK;
}
