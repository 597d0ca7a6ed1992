/* listing.h: what lies under .holdfast/ in this worktree, found without opening a file. */
#pragma once

#include "store/request.h"

enum {
    HF_TEAM_MAX_FILES = 50000 /* In each folder. */
};

typedef struct {
    const char *path; /* Relative to the project. */
    int64_t stamp;
    const char *problem; /* Why it must not be opened; or NULL. */
} hf_team_file;

/* A stamp moves whenever what it covers does. It is HF_STAMP_UNSURE, which proves nothing, while a
 * further write could still get the same time from the file system. */
enum {
    HF_STAMP_ABSENT = 0,
    HF_STAMP_UNSURE = 1
};

typedef struct {
    HF_LIST(hf_team_file) files;
    int64_t stamp;
} hf_listing;

/* Covers the folders' own entries, which git changes with every file that it writes. */
int64_t hf_listing_folder_stamp(hf_req *req);

hf_listing hf_listing_read(hf_req *req);

/* Whether `folder` (relative) and .holdfast are real folders or absent, and not links. */
bool hf_listing_is_safe(hf_req *req, const char *folder);
