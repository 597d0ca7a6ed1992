/* project.h: where a project's files and the user's files are. */
#pragma once

#include "base/err.h"
#include "base/str.h"

#define HF_STORE_FILE "holdfast.db"

/* Paths are absolute, with symlinks resolved. */
typedef struct {
    const char *root;       /* The worktree's top; NULL outside any project. */
    const char *git_dir;    /* This worktree's own; NULL outside git. */
    const char *common_dir; /* The one that all worktrees share; NULL outside git. */
    const char *store_dir;  /* May not exist yet; NULL outside any project. */
    bool store_is_foreign;  /* The store's folder was copied here, so its config is not trusted. */
    const char *user_data_dir;   /* NULL if there is no home. */
    const char *user_config_dir; /* Likewise. */
} hf_project;

/* Looks from `dir` upward for a git worktree or a folder where `init` was run. */
hf_project hf_project_find(hf_arena *arena, const char *dir);

/* Sets the paths that hf_project_create() would, and creates nothing. */
void hf_project_place(hf_arena *arena, hf_project *project, const char *dir);

/* Makes `dir`, which is in no git worktree, a project. */
hf_status hf_project_create(hf_arena *arena, hf_project *project, const char *dir, hf_err *err);

/* Creates the store's folder, or moves one that was made before `git init` into git's folder. */
hf_status hf_project_prepare_store(hf_arena *arena, const hf_project *project, hf_err *err);

/* The project's own folder among the user's files, which outlives the clone; NULL without a home.
 */
const char *hf_project_home_dir(hf_arena *arena, const hf_project *project);

/* Puts the project on the user's list, if there is a writable home. */
void hf_project_register(hf_arena *arena, const hf_project *project);

/* The roots of the listed projects that still exist. */
hf_strings hf_project_list(hf_arena *arena, const hf_project *project);

/* `path` (absolute) relative to the root, also if it was spelled through a symlink; NULL if it is
 * outside the project. */
const char *hf_project_relative(hf_arena *arena, const hf_project *project, const char *path);

/* The absolute path of `relative`; NULL if it leads out of the worktree, by symlink either. */
const char *hf_project_file(hf_arena *arena, const hf_project *project, const char *relative);

/* The file whose presence pauses holdfast for this project or for the user; NULL if it has no
 * place. */
const char *hf_project_pause_file(hf_arena *arena, const hf_project *project, bool user_wide);
bool hf_project_is_paused(hf_arena *arena, const hf_project *project); /* Or HOLDFAST_DISABLE. */
bool hf_is_disabled_by_environment(void);
