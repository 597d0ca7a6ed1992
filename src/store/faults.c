#include "store/faults.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <stdio.h>

enum {
    MAX_LOG_BYTES = 64 * 1024,
    MAX_MESSAGE_BYTES = 1000
};

const char *hf_fault_log_path(hf_req *req) {
    const hf_project *project = &req->project;
    const char *dir =
        hf_file_is_dir(project->store_dir) ? project->store_dir : project->user_data_dir;
    return dir ? hf_path_join(&req->arena, dir, "faults.log") : NULL;
}

void hf_fault_record(hf_req *req, const char *message) {
    hf_arena *arena = &req->arena;
    message = hf_text_one_line(arena, hf_str_of(message), MAX_MESSAGE_BYTES);
    message = hf_text_printable(arena, hf_str_of(message));
    fprintf(stderr, "holdfast: %s\n", message);
    const char *path = hf_fault_log_path(req);
    hf_err ignored;
    if (!path)
        return;
    if (hf_file_stat(path).size > MAX_LOG_BYTES)
        hf_file_rename(path, hf_format(arena, "%s.old", path), &ignored);
    const char *line = hf_format(arena, "%s %s\n", hf_time_iso(req->now_ms).text, message);
    hf_file_append(path, hf_str_of(line), &ignored);
}

hf_strings hf_fault_list(hf_req *req) {
    hf_str log = hf_file_read_tail(&req->arena, hf_fault_log_path(req), (size_t)2 * MAX_LOG_BYTES);
    return hf_strings_split(&req->arena, log, '\n');
}
