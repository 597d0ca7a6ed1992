#include "code/graph/worktree.h"

#include "base/file.h"
#include "base/path.h"
#include "code/language.h"
#include "code/words.h"
#include "store/git.h"

#include <string.h>

enum {
    MAX_FOLDER_DEPTH = 64,
    MAX_IGNORE_BYTES = 1024 * 1024,
    MARKED_LINES = 12,
    MINIFIED_LINE_BYTES = 1000
};

typedef struct ignore_rule {
    const char *folder; /* Of its .gitignore. */
    const char *pattern;
    bool is_negated;
    bool wants_folder;
    const struct ignore_rule *earlier;
} ignore_rule;

static const ignore_rule *read_rules(hf_arena *arena, const char *file, const char *folder,
                                     const ignore_rule *rules) {
    hf_str rest = hf_str_skip_bom(hf_str_of(hf_file_read_text(arena, file, MAX_IGNORE_BYTES)));
    hf_str line;
    while (hf_str_next_line(&rest, &line)) {
        line = hf_str_trim(line);
        if (line.len == 0 || line.ptr[0] == '#')
            continue;
        ignore_rule *rule = HF_NEW(arena, ignore_rule, 1);
        *rule = (ignore_rule){folder, NULL, line.ptr[0] == '!', hf_str_ends(line, "/"), rules};
        rule->pattern =
            hf_str_copy(arena, hf_str_slice(line, rule->is_negated, line.len - rule->wants_folder));
        rules = rule;
    }
    return rules;
}

static bool is_ignored(const ignore_rule *rule, const char *path, bool is_folder) {
    for (; rule; rule = rule->earlier) {
        /* Folders have been judged on the way down, so a bare name is matched to the last one. */
        const char *subject =
            strchr(rule->pattern, '/') ? path + strlen(rule->folder) : hf_path_name(path);
        if ((is_folder || !rule->wants_folder) && hf_path_matches(rule->pattern, subject))
            return !rule->is_negated;
    }
    return false;
}

/* `folder` is "" or ends in a slash. Links are not followed, so there are no loops. */
static void walk(hf_req *req, const char *folder, const ignore_rule *rules, int depth,
                 hf_strings *paths) {
    hf_arena *arena = &req->arena;
    const char *place = hf_path_join(arena, req->project.root, folder);
    rules = read_rules(arena, hf_path_join(arena, place, ".gitignore"), folder, rules);
    hf_strings names = hf_dir_list(arena, place);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = hf_format(arena, "%s%s", folder, names.items[i]);
        bool is_folder =
            hf_file_lstat(hf_path_join(arena, place, names.items[i])).type == HF_FILE_DIR;
        if (hf_equal(names.items[i], ".git") || is_ignored(rules, path, is_folder))
            continue;
        if (!is_folder)
            hf_strings_add(arena, paths, path);
        else if (depth < MAX_FOLDER_DEPTH && hf_worktree_wants(req, path))
            walk(req, hf_format(arena, "%s/", path), rules, depth + 1, paths);
    }
}

hf_strings hf_worktree_files(hf_req *req) {
    hf_arena *arena = &req->arena;
    hf_strings paths = {0};
    hf_str rest;
    if (!hf_git_run(req,
                    HF_GIT_ARGS("ls-files", "-z", "--cached", "--others", "--exclude-standard"),
                    &rest)) {
        walk(req, "", NULL, 0, &paths);
        return paths;
    }
    hf_str entry;
    while (hf_str_next(&rest, '\0', &entry)) {
        const char *path = hf_str_copy(arena, entry);
        /* git names a submodule or a nested repository without looking inside. */
        if (hf_ends(path, "/"))
            walk(req, path, NULL, 0, &paths);
        else if (!hf_language_of(path) &&
                 hf_file_lstat(hf_path_join(arena, req->project.root, path)).type == HF_FILE_DIR)
            walk(req, hf_format(arena, "%s/", path), NULL, 0, &paths);
        else
            hf_strings_add(arena, &paths, path);
    }
    return paths;
}

bool hf_worktree_wants(hf_req *req, const char *path) {
    static const char owner;
    hf_strings *excluded = hf_req_cache(req, &owner, sizeof *excluded);
    if (excluded->count == 0) {
        *excluded = hf_config_list(&req->config, "index.exclude");
        hf_strings_add(&req->arena, excluded, ".holdfast");
    }
    return !hf_path_matches_any(excluded, path) &&
           !hf_req_is_private(req, hf_path_join(&req->arena, req->project.root, path));
}

static bool is_comment(hf_str line) {
    return line.len > 0 && strchr("#/*<-", line.ptr[0]);
}

bool hf_is_generated(const char *path, hf_str text) {
    if (hf_code_word_within("generated-names", hf_str_of(hf_path_name(path))))
        return true;
    hf_str rest = text;
    hf_str line;
    size_t lines = 0;
    bool says_generated = false;
    bool forbids_edits = false;
    for (; hf_str_next_line(&rest, &line); lines++) {
        if (lines >= MARKED_LINES || !is_comment(hf_str_trim(line)))
            continue;
        if (hf_str_find(line, "@generated") != HF_NOT_FOUND)
            return true;
        says_generated |= hf_str_find_nocase(line, "generated") != HF_NOT_FOUND;
        forbids_edits |= hf_str_find_nocase(line, "do not edit") != HF_NOT_FOUND ||
                         hf_str_find_nocase(line, "do not modify") != HF_NOT_FOUND;
    }
    return (says_generated && forbids_edits) || text.len > (lines + 4) * MINIFIED_LINE_BYTES;
}
