#include "setup/tracking.h"

#include "base/file.h"
#include "base/path.h"
#include "store/git.h"

#include <string.h>

static bool is_in_index(hf_req *req, const char *relative) {
    hf_str listed;
    return !hf_empty(relative) &&
           hf_git_run(req, HF_GIT_ARGS("--literal-pathspecs", "ls-files", "-z", "--", relative),
                      &listed) &&
           hf_equal(hf_str_copy(&req->arena, listed), relative);
}

/* Where the content really lies, relative to the root; NULL if that is outside. */
static const char *target_of(hf_req *req, const char *path) {
    hf_arena *arena = &req->arena;
    path = hf_path_join(arena, hf_or(req->project.root, "/"), path);
    return hf_project_relative(arena, &req->project, hf_file_resolve(arena, path));
}

bool hf_is_tracked(hf_req *req, const char *path) {
    const char *target = hf_file_resolve(&req->arena, path);
    hf_req there = {0};
    hf_req_open(&there, hf_path_parent(&req->arena, target));
    bool is_tracked = is_in_index(&there, target_of(&there, target));
    hf_req_close(&there);
    return is_tracked;
}

bool hf_is_ignored(hf_req *req, const char *path) {
    const char *relative = target_of(req, path);
    hf_str unused;
    return !relative ||
           hf_git_run(req, HF_GIT_ARGS("check-ignore", "-q", "--no-index", "--", relative),
                      &unused);
}

hf_status hf_check_tracked_links(hf_req *req, const char *relative) {
    hf_arena *arena = &req->arena;
    const hf_project *project = &req->project;
    const char *path = hf_path_join(arena, project->root, relative);
    const char *target = hf_file_resolve(arena, path);
    if (hf_path_within(project->root, target) &&
        !(project->git_dir && hf_path_within(project->git_dir, target)))
        return HF_OK;
    for (; !hf_equal(path, project->root); path = hf_path_parent(arena, path))
        if (hf_file_lstat(path).type == HF_FILE_LINK &&
            is_in_index(req, hf_path_within(project->root, path)))
            return hf_fail(&req->err, HF_ERR_REFUSED,
                           "'%s' is a symlink that came with the repository and leads out of it; "
                           "remove it, or use --scope user",
                           path);
    return HF_OK;
}

static const char *exclusion(hf_arena *arena, const char *relative) {
    return hf_format(arena, "# Added by holdfast init: it holds a path of this machine.\n/%s\n",
                     relative);
}

static hf_planned_file *exclude_file(hf_plan *plan) {
    hf_req *req = plan->req;
    return hf_plan_text(plan, hf_path_join(&req->arena, req->project.common_dir, "info/exclude"),
                        "what git ignores");
}

hf_status hf_plan_ignore(hf_plan *plan, const char *relative) {
    hf_req *req = plan->req;
    hf_arena *arena = &req->arena;
    relative = target_of(req, relative);
    if (!req->project.common_dir || !relative || hf_is_ignored(req, relative))
        return HF_OK;
    hf_planned_file *file = exclude_file(plan);
    if (!file)
        return req->err.status;
    const char *old = hf_or(file->after, "");
    const char *lines = exclusion(arena, relative);
    if (!hf_contains(old, lines))
        file->after =
            hf_format(arena, "%s%s%s", old, hf_empty(old) || hf_ends(old, "\n") ? "" : "\n", lines);
    return HF_OK;
}

/* The file is shared by all worktrees, and another one may still need the line. */
static bool has_linked_worktrees(hf_req *req) {
    hf_arena *arena = &req->arena;
    return hf_dir_list(arena, hf_path_join(arena, req->project.common_dir, "worktrees")).count > 0;
}

hf_status hf_plan_unignore(hf_plan *plan, const char *relative) {
    hf_req *req = plan->req;
    hf_arena *arena = &req->arena;
    relative = target_of(req, relative);
    if (!req->project.common_dir || !relative || has_linked_worktrees(req))
        return HF_OK;
    hf_planned_file *file = exclude_file(plan);
    if (!file)
        return req->err.status;
    const char *lines = exclusion(arena, relative);
    size_t at = hf_str_find(hf_str_of(file->after), lines);
    if (at != HF_NOT_FOUND)
        file->after = hf_or(
            hf_format(arena, "%.*s%s", (int)at, file->after, file->after + at + strlen(lines)),
            NULL);
    return HF_OK;
}
