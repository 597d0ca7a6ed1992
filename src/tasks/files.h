/* files.h: finding, reading and writing a worktree's task files. */
#pragma once

#include "store/request.h"
#include "tasks/file/document.h"

typedef struct {
    const char *name; /* Relative to the project. */
    const char *path;
    hf_str bytes;               /* As read; the ptr is NULL if the file does not exist. */
    hf_task_document *document; /* NULL if it could not be read. */
    const char *problem; /* Why it could not be read or may not be written, and the remedy. */
} hf_task_file;

typedef HF_LIST(hf_task_file) hf_task_files;

/* Never empty: the first is where new tasks go, and may not exist yet. */
hf_task_files hf_task_files_read(hf_req *req, const hf_task_words *words);

/* Cheap: whether any of them exists. */
bool hf_task_files_exist(hf_req *req);

/* Writes `document` in the file's encoding, and makes it the file's. HF_ERR_BUSY if the file has
 * changed since it was read. */
hf_status hf_task_file_write(hf_req *req, hf_task_file *file, hf_task_document *document);
