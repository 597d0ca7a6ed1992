#include "journal/ledger/snapshot.h"

#include "base/file.h"
#include "base/id.h"
#include "base/path.h"
#include "code/diff.h"
#include "scan/redact.h"

#include <string.h>

enum {
    MAX_BYTES = 4 << 20,
    PRIVATE_DIR = 0700,
    PRIVATE_FILE = 0600
};

static const char FOLDER[] = "seen";

static const char *folder(hf_req *req) {
    return hf_path_join(&req->arena, req->project.store_dir, FOLDER);
}

static const char *path_of(hf_req *req, uint64_t id) {
    return hf_path_join(&req->arena, folder(req), hf_hash_hex(&req->arena, id));
}

uint64_t hf_snapshot_id(hf_str content) {
    return hf_hash(content, 0) | 1;
}

static void add_line(hf_buf *out, hf_str line) {
    hf_buf_add(out, line);
    hf_buf_putc(out, '\n');
}

hf_str hf_snapshot_form(hf_arena *arena, hf_str content) {
    hf_str redacted = hf_str_of(hf_redact(arena, hf_str_copy(arena, content)));
    if (hf_str_equal(redacted, content))
        return redacted;
    /* A key or a private span may have taken line ends with it. */
    hf_diff diff = hf_diff_texts(arena, content, redacted);
    hf_buf out = {.arena = arena};
    int written = 0;
    for (size_t i = 0; i < diff.hunks.count; i++) {
        hf_hunk hunk = diff.hunks.items[i];
        while (written < hunk.after.last)
            add_line(&out, diff.after.items[written++]);
        int lost = (hunk.before.last - hunk.before.first) - (hunk.after.last - hunk.after.first);
        for (; lost > 0; lost--)
            hf_buf_putc(&out, '\n');
    }
    while ((size_t)written < diff.after.count)
        add_line(&out, diff.after.items[written++]);
    return hf_buf_str(&out);
}

uint64_t hf_snapshot_save(hf_req *req, hf_str content) {
    hf_arena *arena = &req->arena;
    uint64_t id = hf_snapshot_id(content);
    const char *path = path_of(req, id);
    if (hf_file_exists(path))
        return id;
    hf_err ignored;
    if (!hf_file_is_dir(folder(req)))
        hf_dir_make(arena, folder(req), PRIVATE_DIR, &ignored);
    hf_str form = hf_snapshot_form(arena, content);
    return hf_file_write_unsynced(arena, path, form, PRIVATE_FILE, &ignored) == HF_OK ? id : 0;
}

hf_str hf_snapshot_load(hf_req *req, uint64_t id) {
    const char *text = hf_file_read_text(&req->arena, path_of(req, id), MAX_BYTES);
    return (hf_str){text, text ? strlen(text) : 0};
}

void hf_snapshot_keep_only(hf_req *req, const hf_map *wanted) {
    hf_strings names = hf_dir_list(&req->arena, folder(req));
    hf_err ignored;
    for (size_t i = 0; i < names.count; i++)
        if (!hf_map_get(wanted, hf_str_of(names.items[i])))
            hf_file_remove(hf_path_join(&req->arena, folder(req), names.items[i]), &ignored);
}

hf_status hf_snapshot_erase(hf_req *req, const char *store_dir, const hf_eraser *eraser) {
    const char *dir = hf_path_join(&req->arena, store_dir, FOLDER);
    hf_strings names = hf_dir_list(&req->arena, dir);
    hf_status status = HF_OK;
    for (size_t i = 0; i < names.count; i++) {
        hf_arena scratch = {0};
        const char *path = hf_path_join(&scratch, dir, names.items[i]);
        hf_str content = hf_str_of(hf_file_read_text(&scratch, path, MAX_BYTES));
        if (hf_erase(eraser, &scratch, content) && hf_file_remove(path, &req->err) != HF_OK)
            status = req->err.status;
        hf_arena_release(&scratch);
    }
    return status;
}
