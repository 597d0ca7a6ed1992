/* memory_files.h: the files of Anthropic's memory tool. Each version of a file is a memory whose
 * key is the path, so `recall`, `export` and `forget --purge` reach them as they do any other. */
#pragma once

#include "memory/change.h"

#define HF_MEMORY_FILE_TOPIC "memory-tool"
#define HF_MEMORY_FILE_ROOT "/memories"

enum {
    HF_MEMORY_FILE_MAX_BYTES = 256 * 1024
};

/* `given` without ".", ".." and doubled slashes. NULL, with req->err set, unless it is the root or
 * lies below it at every step. */
const char *hf_memory_path_check(hf_req *req, const char *given);

/* The present version; its `id` is NULL if there is no such file. */
hf_memory hf_memory_file_get(hf_req *req, hf_db *db, const char *path);

/* The files at any depth below a folder. */
hf_memories hf_memory_files_below(hf_req *req, hf_db *db, const char *folder);

/* The folders below one that have lost a file, and so exist even if they are empty. */
hf_strings hf_memory_folders_kept(hf_db *db, const char *folder);

bool hf_memory_folder_exists(hf_db *db, const char *path);

/* Every version that was at `path`, and those it was renamed from, oldest first. */
hf_memories hf_memory_file_history(hf_req *req, hf_db *db, const char *path);

/* Stores `content`, redacted, as the file's next version. `*file` is the one before, or zeroed,
 * and becomes the new one. */
hf_status hf_memory_file_write(hf_change *change, const char *path, const char *content,
                               hf_memory *file);

/* For a file, or a folder with all that it holds. With a NULL `to` it is deleted. */
hf_status hf_memory_path_move(hf_change *change, const char *from, const char *to);

/* In hexadecimal. */
const char *hf_sha256(hf_arena *arena, const char *content);
