#include "store/faults.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/id.h"
#include "base/path.h"
#include "base/text.h"
#include "base/watchdog.h"

#include <stdio.h>
#include <stdlib.h>

#define TOLD_PREFIX "told-"

enum {
    TOLD_DAYS = 7,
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
    if (req->fault.status == HF_OK && req->err.status != HF_ERR_BUSY)
        hf_fail(&req->fault, req->err.status, "%s", message);
    const char *path = hf_fault_log_path(req);
    hf_err ignored;
    if (!path)
        return;
    if (hf_file_stat(path).size > MAX_LOG_BYTES)
        hf_file_rename(path, hf_format(arena, "%s.old", path), &ignored);
    const char *line = hf_format(arena, "%s %s\n", hf_time_iso(req->now_ms).text, message);
    hf_file_append(path, hf_str_of(line), &ignored);
}

void hf_fault_adopt_abandoned(hf_req *req) {
    hf_str tail = hf_file_read_tail(&req->arena, hf_fault_log_path(req), MAX_MESSAGE_BYTES);
    if (req->fault.status != HF_OK || !hf_str_ends(tail, HF_WATCHDOG_ENDING))
        return;
    hf_strings lines = hf_strings_split(&req->arena, tail, '\n');
    hf_str message = hf_str_of(lines.items[lines.count - 1]);
    hf_str time;
    int64_t at_ms = 0;
    hf_str_next(&message, ' ', &time);
    if (hf_time_parse(time, &at_ms) && llabs(req->now_ms - at_ms) < HF_HOUR_MS)
        hf_fail(&req->fault, HF_ERR_BUSY, "earlier, %.*s", HF_STR_ARG(message));
}

static void drop_old_marks(hf_arena *arena, const char *dir, const char *newest) {
    int64_t oldest_ns = hf_file_stat(newest).modified_ns - TOLD_DAYS * HF_DAY_MS * 1000000;
    hf_strings names = hf_dir_list(arena, dir);
    hf_err ignored;
    for (size_t i = 0; i < names.count; i++) {
        const char *path = hf_path_join(arena, dir, names.items[i]);
        if (hf_starts(names.items[i], TOLD_PREFIX) && hf_file_stat(path).modified_ns < oldest_ns)
            hf_file_remove(path, &ignored);
    }
}

/* The mark is an empty file, which a full disk still takes. */
bool hf_fault_is_news(hf_req *req, bool if_unknown) {
    hf_arena *arena = &req->arena;
    const char *key = hf_hash_hex(arena, hf_hash(hf_str_of(req->session), req->fault.status));
    const char *dirs[] = {req->project.store_dir, req->project.user_data_dir};
    const char *marks[HF_COUNT(dirs)];
    for (size_t i = 0; i < HF_COUNT(dirs); i++) {
        marks[i] = dirs[i] ? hf_format(arena, "%s/" TOLD_PREFIX "%s", dirs[i], key) : NULL;
        if (hf_file_exists(marks[i]))
            return false;
    }
    hf_err ignored;
    for (size_t i = 0; i < HF_COUNT(dirs); i++) {
        if (marks[i] && hf_file_append(marks[i], hf_str_of(""), &ignored) == HF_OK) {
            drop_old_marks(arena, dirs[i], marks[i]);
            return true;
        }
    }
    return if_unknown;
}

hf_strings hf_fault_list(hf_req *req) {
    hf_str log = hf_file_read_tail(&req->arena, hf_fault_log_path(req), (size_t)2 * MAX_LOG_BYTES);
    return hf_strings_split(&req->arena, log, '\n');
}
