#include "lint/tree.h"

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "code/graph/worktree.h"
#include "store/git.h"

#include <string.h>

enum {
    MAX_FILE_BYTES = 4 << 20
};

typedef struct {
    bool is_read;
    hf_strings files;
    hf_map endings;
} listing;

static void mark_endings(hf_arena *arena, hf_map *endings, hf_str path) {
    hf_str skipped;
    while (path.len > 0 && hf_map_mark(arena, endings, path))
        hf_str_next(&path, '/', &skipped);
}

static void add_file(hf_arena *arena, listing *list, const char *path) {
    size_t length = strlen(path);
    hf_strings_add(arena, &list->files, path);
    mark_endings(arena, &list->endings, (hf_str){path, length - strlen(hf_path_extension(path))});
    for (size_t end = 1; end <= length; end++)
        if (end == length || path[end] == '/')
            mark_endings(arena, &list->endings, (hf_str){path, end});
}

static const listing *present(hf_req *req) {
    static const char OWNER = 0;
    listing *list = hf_req_cache(req, &OWNER, sizeof *list);
    if (list->is_read)
        return list;
    list->is_read = true;
    hf_strings files = hf_worktree_files(req);
    for (size_t i = 0; i < files.count; i++)
        if (hf_file_exists(hf_path_join(&req->arena, req->project.root, files.items[i])))
            add_file(&req->arena, list, files.items[i]);
    return list;
}

const hf_strings *hf_tree_files(hf_req *req) {
    return &present(req)->files;
}

bool hf_tree_has(hf_req *req, const char *path) {
    return hf_map_get(&present(req)->endings, hf_str_of(path)) != NULL;
}

bool hf_tree_once_had(hf_req *req, const char *path) {
    static const char OWNER = 0;
    listing *list = hf_req_cache(req, &OWNER, sizeof *list);
    hf_str rest = {0};
    if (!list->is_read)
        hf_git_run(req,
                   HF_GIT_ARGS("log", "-z", "--no-renames", "--diff-filter=D", "--name-only",
                               "--format=", "--max-count=500"),
                   &rest);
    list->is_read = true;
    for (hf_str entry; hf_str_next(&rest, '\0', &entry);)
        add_file(&req->arena, list, hf_str_copy(&req->arena, hf_str_trim(entry)));
    return hf_map_get(&list->endings, hf_str_of(path)) != NULL;
}

bool hf_tree_ignores(hf_req *req, const char *absolute_path) {
    const char *path = hf_path_within(req->project.root, absolute_path);
    hf_str output;
    /* A pattern for folders matches an absent one only if it is spelled with a slash. */
    return !hf_empty(path) && hf_git_run(req,
                                         HF_GIT_ARGS("check-ignore", "--no-index", "--", path,
                                                     hf_format(&req->arena, "%s/", path)),
                                         &output);
}

const char *hf_tree_namesake(hf_req *req, const char *path) {
    const hf_strings *files = hf_tree_files(req);
    const char *found = NULL;
    for (size_t i = 0; i < files->count; i++) {
        if (!hf_equal(hf_path_name(files->items[i]), hf_path_name(path)))
            continue;
        if (found)
            return NULL;
        found = files->items[i];
    }
    return found;
}

const char *hf_tree_read(hf_req *req, hf_arena *arena, const char *path) {
    const char *file = hf_project_file(arena, &req->project, path);
    return file && !hf_req_is_private(req, file) ? hf_file_read_text(arena, file, MAX_FILE_BYTES)
                                                 : NULL;
}
