/* paths.c: links and paths that lead nowhere. */
#include "lint/checks.h"

#include "base/file.h"
#include "base/path.h"
#include "lint/tree.h"

#include <string.h>

/* Without "./", a leading or trailing slash, and ":12" or ":symbol". */
static const char *bare_path(hf_arena *arena, hf_str text) {
    text = hf_str_slice(text, 0, HF_MIN(hf_str_find(text, ":"), hf_str_find(text, "#")));
    text = hf_str_from(text, hf_str_starts(text, "./") ? 2 : hf_str_starts(text, "/"));
    return hf_str_copy(arena, hf_str_slice(text, 0, text.len - hf_str_ends(text, "/")));
}

static bool is_present(hf_lint *lint, const hf_document *document, const char *path) {
    hf_req *req = lint->req;
    const char *beside =
        hf_path_join(&req->arena, hf_path_parent(&req->arena, document->path), path);
    const char *from_root = hf_path_join(&req->arena, req->project.root, path);
    return !hf_path_within(req->project.root, beside) || hf_file_exists(beside) ||
           hf_file_exists(from_root) || hf_tree_has(req, path) || hf_tree_ignores(req, beside) ||
           (!hf_equal(beside, from_root) && hf_tree_ignores(req, from_root));
}

/* Much else has slashes: routes, branches, packages, other projects' files. */
static bool was_ours(hf_lint *lint, hf_str spelled, const char *path) {
    hf_req *req = lint->req;
    const char *slash = strchr(path, '/');
    bool is_file = hf_lint_matches(lint, "file-name", path);
    bool is_folder = hf_str_ends(spelled, "/");
    const char *top = hf_str_copy(&req->arena, (hf_str){path, slash ? (size_t)(slash - path) : 0});
    bool may_be_route = spelled.ptr[0] == '/';
    if (!is_file && !is_folder)
        return slash && !may_be_route && hf_tree_once_had(req, path) &&
               hf_file_is_dir(hf_path_join(&req->arena, req->project.root, top));
    const char *parent =
        hf_str_copy(&req->arena, hf_str_slice(hf_str_of(path), 0,
                                              slash ? (size_t)(strrchr(path, '/') - path) : 0));
    bool has_place = is_file ? hf_tree_has(req, top) || hf_lint_matches(lint, "source-folder", top)
                             : !may_be_route && hf_tree_has(req, parent);
    return has_place || hf_tree_once_had(req, path);
}

static void report(hf_lint *lint, const hf_document *document, int line, const char *path) {
    const char *namesake = hf_tree_namesake(lint->req, path);
    hf_lint_report(lint, document, line, HF_LINT_MISSING_PATH, "`%s` does not exist%s", path,
                   namesake ? hf_format(&lint->req->arena, "; is it now `%s`?", namesake) : "");
}

static void check_path(hf_lint *lint, const hf_document *document, const hf_passage *passage,
                       hf_str spelled) {
    if (!hf_regex_test(hf_lint_pattern(lint, "path"), spelled) ||
        hf_regex_test(hf_lint_pattern(lint, "placeholder"), spelled))
        return;
    const char *path = bare_path(&lint->req->arena, spelled);
    if (!hf_tree_has(lint->req, path) && was_ours(lint, spelled, path) &&
        !hf_lint_is_hypothetical(lint, passage, spelled.ptr) && !is_present(lint, document, path))
        report(lint, document, hf_passage_line(passage, spelled.ptr), path);
}

static void check_mentions(hf_lint *lint, const hf_document *document, const hf_passage *passage) {
    hf_str text = hf_str_of(passage->text);
    for (hf_str rest = text, span; hf_next_code_span(&rest, &span);)
        check_path(lint, document, passage, span);
    hf_regex_match match = {0};
    while (hf_regex_find(hf_lint_pattern(lint, "prose-path"), text, match.end, &match) ==
           HF_REGEX_HIT)
        check_path(lint, document, passage, match.groups[0]);
}

static void check_links(hf_lint *lint, const hf_document *document, const hf_passage *passage) {
    hf_regex_match match = {0};
    while (hf_regex_find(hf_lint_pattern(lint, "link"), hf_str_of(passage->text), match.end,
                         &match) == HF_REGEX_HIT) {
        hf_str target = match.groups[1];
        const char *path = bare_path(&lint->req->arena, target);
        if (target.len > 0 && !hf_lint_matches(lint, "placeholder", path) &&
            !is_present(lint, document, path))
            report(lint, document, hf_passage_line(passage, target.ptr), path);
    }
}

void hf_lint_check_paths(hf_lint *lint, const hf_document *document) {
    for (size_t i = 0; i < document->passages.count; i++) {
        const hf_passage *passage = &document->passages.items[i];
        if (passage->kind >= HF_PASSAGE_SHELL)
            continue;
        check_mentions(lint, document, passage);
        check_links(lint, document, passage);
    }
}
