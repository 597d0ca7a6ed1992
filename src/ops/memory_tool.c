#include "ops/memory_tool.h"

#include "base/clock.h"
#include "base/id.h"
#include "base/map.h"
#include "base/path.h"
#include "base/table.h"
#include "share/memory_files.h"

#include <string.h>

enum {
    KILOBYTE = 1024,
    FOLDER_BYTES = 4096, /* What a folder has on most disks. */
    LISTED_DEPTH = 2,
    CONTEXT_LINES = 2,
    MAX_NAMED_LINES = 50
};

typedef struct {
    const char *given; /* Answers repeat the caller's spelling. */
    const char *path;
    hf_memory file; /* Its `id` is NULL unless a file is there. */
    bool is_folder;
} place;

typedef HF_LIST(hf_str) lines;

static hf_status find_place(hf_call *call, const char *argument, place *at) {
    *at = (place){.given = hf_arg_text(call, argument)};
    at->path = hf_memory_path_check(call->req, at->given);
    if (!at->path)
        return HF_ERR_INVALID;
    at->file = hf_memory_file_get(call->req, call->db, at->path);
    at->is_folder = !at->file.id && hf_memory_folder_exists(call->db, at->path);
    return HF_OK;
}

static hf_status find_existing(hf_call *call, const char *argument, place *at) {
    hf_req *req = call->req;
    HF_CHECK(find_place(call, argument, at));
    if (!at->file.id && !at->is_folder)
        return hf_fail(&req->err, HF_ERR_NOT_FOUND,
                       "The path %s does not exist. Please provide a valid path.", at->given);
    const char *expected = hf_arg_text(call, "if_sha256");
    if (!expected)
        return HF_OK;
    if (at->is_folder)
        return hf_fail(&req->err, HF_ERR_USAGE, "%s is a directory, which has no SHA-256",
                       at->given);
    const char *actual = hf_sha256(&req->arena, at->file.text);
    if (hf_str_is_nocase(hf_str_of(expected), actual))
        return HF_OK;
    return hf_fail(&req->err, HF_ERR_INVALID,
                   "%s has changed, and its SHA-256 is now %s; view it again", at->given, actual);
}

static hf_status find_file(hf_call *call, place *at) {
    HF_CHECK(find_existing(call, "path", at));
    return at->file.id ? HF_OK
                       : hf_fail(&call->req->err, HF_ERR_INVALID,
                                 "%s is a directory; name a file in it", at->given);
}

static hf_status find_free(hf_call *call, const char *argument, place *at) {
    HF_CHECK(find_place(call, argument, at));
    if (at->file.id || at->is_folder)
        return hf_fail(&call->req->err, HF_ERR_INVALID,
                       "%s already exists; edit or delete it, or choose another path", at->given);
    return HF_OK;
}

static void describe_file(hf_call *call, const hf_memory *file, hf_json *object) {
    hf_json_set_text(object, "path", file->key);
    hf_json_set_text(object, "version", file->id);
    hf_json_set_text(object, "sha256", hf_sha256(&call->req->arena, file->text));
}

static hf_status finish(hf_call *call, const hf_memory *file) {
    hf_json_set_text(call->result, "content", hf_buf_text(&call->text));
    hf_buf_putc(&call->text, '\n');
    if (file->id)
        describe_file(call, file, call->result);
    return HF_OK;
}

/* A final line break starts one more, empty, line. */
static lines lines_of(hf_arena *arena, const char *text) {
    lines all = {0};
    for (bool has_more = true; has_more;) {
        size_t length = strcspn(text, "\n");
        *HF_PUSH(arena, &all) = (hf_str){text, length};
        has_more = text[length] != '\0';
        text += length + has_more;
    }
    return all;
}

static void print_lines(hf_buf *out, const lines *all, int64_t first, int64_t last) {
    first = HF_MAX(first, 1);
    for (int64_t n = first; n <= HF_MIN(last, (int64_t)all->count); n++)
        hf_buf_printf(out, "%s%6lld\t%.*s", n > first ? "\n" : "", (long long)n,
                      HF_STR_ARG(all->items[n - 1]));
}

static const char *size_text(hf_arena *arena, size_t bytes) {
    if (bytes < KILOBYTE)
        return hf_format(arena, "%zuB", bytes);
    size_t tenths = (bytes * 10 + KILOBYTE / 2) / KILOBYTE;
    return bytes % KILOBYTE ? hf_format(arena, "%zu.%zuK", tenths / 10, tenths % 10)
                            : hf_format(arena, "%zuK", bytes / KILOBYTE);
}

typedef struct {
    hf_arena *arena;
    const char *folder;
    hf_map seen;
    HF_LIST(struct listed {
        const char *path; /* A folder's ends in '/'. */
        size_t bytes;
    })
    rows;
} listing;

/* Adds each step of `path` below the listed folder, down to a hidden name or the depth's limit. */
static void list_path(listing *list, const char *path, size_t bytes) {
    const char *name = path + strlen(list->folder) + 1;
    for (int depth = 0; depth < LISTED_DEPTH && *name && *name != '.'; depth++) {
        size_t length = strcspn(name, "/");
        bool is_folder = name[length] == '/';
        if (hf_str_is((hf_str){name, length}, "node_modules"))
            return;
        name += length + is_folder;
        hf_str step = {path, (size_t)(name - path)};
        if (hf_map_mark(list->arena, &list->seen, step))
            *HF_PUSH(list->arena, &list->rows) =
                (struct listed){hf_str_copy(list->arena, step), is_folder ? FOLDER_BYTES : bytes};
    }
}

/* A folder's content comes right after it. */
static int compare_listed(const void *left, const void *right) {
    const unsigned char *a = (const unsigned char *)((const struct listed *)left)->path;
    const unsigned char *b = (const unsigned char *)((const struct listed *)right)->path;
    for (; *a && *a == *b; a++)
        b++;
    return (*a == '/' ? 1 : *a) - (*b == '/' ? 1 : *b);
}

static hf_status view_folder(hf_call *call, const place *at) {
    hf_arena *arena = &call->req->arena;
    listing list = {.arena = arena, .folder = at->path};
    hf_memories files = hf_memory_files_below(call->req, call->db, at->path);
    for (size_t i = 0; i < files.count; i++)
        list_path(&list, files.items[i].key, strlen(files.items[i].text));
    hf_strings folders = hf_memory_folders_kept(call->db, at->path);
    for (size_t i = 0; i < folders.count; i++)
        list_path(&list, hf_format(arena, "%s/", folders.items[i]), 0);
    HF_SORT(&list.rows, compare_listed);
    hf_buf_printf(&call->text,
                  "Here're the files and directories up to 2 levels deep in %s, excluding hidden "
                  "items and node_modules:\n%s\t%s",
                  at->given, size_text(arena, FOLDER_BYTES), at->given);
    for (size_t i = 0; i < list.rows.count; i++)
        hf_buf_printf(&call->text, "\n%s\t%s", size_text(arena, list.rows.items[i].bytes),
                      list.rows.items[i].path);
    return finish(call, &at->file);
}

static hf_status find_version(hf_call *call, const char *version, place *at) {
    HF_CHECK(find_place(call, "path", at));
    hf_memories versions = hf_memory_file_history(call->req, call->db, at->path);
    size_t matches = 0;
    for (size_t i = 0; i < versions.count; i++)
        if (hf_starts(versions.items[i].id, version) && matches++ == 0)
            at->file = versions.items[i];
    at->is_folder = false;
    return matches == 1 ? HF_OK
                        : hf_fail(&call->req->err, HF_ERR_NOT_FOUND,
                                  "'%.40s' names no single version of %s; 'history' lists them",
                                  version, at->given);
}

hf_status hf_op_file_view(hf_call *call) {
    place at;
    const char *version = hf_arg_text(call, "version");
    HF_CHECK(version ? find_version(call, version, &at) : find_existing(call, "path", &at));
    if (at.is_folder)
        return view_folder(call, &at);
    lines all = lines_of(&call->req->arena, hf_or(at.file.text, ""));
    hf_strings range = hf_arg_list(call, "view_range");
    int64_t first = 1;
    int64_t last = -1;
    if (range.count > 0 && (range.count != 2 || !hf_str_to_int(hf_str_of(range.items[0]), &first) ||
                            !hf_str_to_int(hf_str_of(range.items[1]), &last)))
        return hf_fail(&call->req->err, HF_ERR_USAGE,
                       "'view_range' must be two line numbers; -1 is the last line");
    hf_buf_printf(&call->text, "Here's the content of %s with line numbers:\n", at.given);
    print_lines(&call->text, &all, first, last == -1 ? INT64_MAX : last);
    return finish(call, &at.file);
}

hf_status hf_op_file_history(hf_call *call) {
    hf_arena *arena = &call->req->arena;
    place at;
    HF_CHECK(find_place(call, "path", &at));
    hf_memories versions = hf_memory_file_history(call->req, call->db, at.path);
    hf_json *rows = hf_json_set_array(call->result, "versions");
    hf_table table = {.arena = arena};
    for (size_t i = 0; i < versions.count; i++) {
        const hf_memory *file = &versions.items[i];
        const char *state =
            file->state == HF_MEMORY_FORGOTTEN ? "deleted" : hf_memory_state_name(file->state);
        hf_json *row = hf_json_push_object(rows);
        describe_file(call, file, row);
        hf_json_set_int(row, "bytes", (int64_t)strlen(file->text));
        hf_json_set_time(row, "at", file->created_ms);
        hf_json_set_text(row, "asserted_by", hf_origin_name(file->origin));
        hf_json_set_text(row, "state", state);
        HF_TABLE_ROW(&table, hf_id_short(arena, file->id),
                     hf_copy(arena, hf_time_local(file->created_ms).text),
                     hf_origin_name(file->origin), state, size_text(arena, strlen(file->text)),
                     file->key);
    }
    hf_table_print(&table, &call->text);
    if (versions.count == 0)
        hf_buf_printf(&call->text, "No file has been at %s.\n", at.given);
    return HF_OK;
}

static hf_change change_of(const hf_call *call) {
    return (hf_change){.req = call->req, .db = call->db, .actor = call->req->origin};
}

/* The model must learn that the file is not as it wrote it, or its next edit would miss. */
static hf_status finish_write(hf_call *call, const place *at, const char *content) {
    if (!hf_equal(at->file.text, content))
        hf_buf_puts(&call->text, "\nSecrets or private text in it were not stored.");
    return finish(call, &at->file);
}

static hf_status write_file(hf_call *call, place *at, const char *content) {
    hf_change change = change_of(call);
    return hf_memory_file_write(&change, at->path, content, &at->file);
}

hf_status hf_op_file_create(hf_call *call) {
    place at;
    const char *content = hf_arg_text(call, "file_text");
    HF_CHECK(hf_arg_text(call, "if_sha256") ? find_file(call, &at) : find_free(call, "path", &at));
    HF_CHECK(write_file(call, &at, content));
    hf_buf_printf(&call->text, "File created successfully at: %s", at.given);
    return finish_write(call, &at, content);
}

/* Finds the one place where `old` stands, and its line. */
static hf_status find_once(hf_call *call, const place *at, const char *old, const char **found,
                           int64_t *line) {
    hf_arena *arena = &call->req->arena;
    hf_strings numbers = {0};
    size_t count = 0;
    const char *counted = hf_or(at->file.text, "");
    *line = 1;
    for (const char *hit = counted; numbers.count < MAX_NAMED_LINES && (hit = strstr(hit, old));) {
        int64_t before = count++ ? *line : 0;
        for (*found = hit; counted < hit; counted++)
            *line += *counted == '\n';
        if (*line != before)
            hf_strings_add(arena, &numbers, hf_format(arena, "%lld", (long long)*line));
        if (!*hit)
            break;
        hit += HF_MAX(strlen(old), 1);
    }
    if (count == 0)
        return hf_fail(&call->req->err, HF_ERR_INVALID,
                       "No replacement was performed, old_str `%.300s` did not appear verbatim in "
                       "%s.",
                       old, at->given);
    if (count > 1)
        return hf_fail(&call->req->err, HF_ERR_INVALID,
                       "No replacement was performed. Multiple occurrences of old_str `%.300s` in "
                       "lines: %s. Please ensure it is unique",
                       old, hf_strings_join(arena, &numbers, ", "));
    return HF_OK;
}

hf_status hf_op_file_replace(hf_call *call) {
    hf_arena *arena = &call->req->arena;
    place at;
    HF_CHECK(find_file(call, &at));
    const char *old = hf_arg_text(call, "old_str");
    const char *found = at.file.text;
    int64_t line;
    HF_CHECK(find_once(call, &at, old, &found, &line));
    const char *content = hf_format(arena, "%.*s%s%s", (int)(found - at.file.text), at.file.text,
                                    hf_or(hf_arg_text(call, "new_str"), ""), found + strlen(old));
    HF_CHECK(write_file(call, &at, content));
    lines all = lines_of(arena, hf_or(at.file.text, ""));
    hf_buf_puts(&call->text, "The memory file has been edited. Here is the snippet showing the "
                             "change (with line numbers):\n");
    print_lines(&call->text, &all, line - CONTEXT_LINES, line + CONTEXT_LINES);
    return finish_write(call, &at, content);
}

hf_status hf_op_file_insert(hf_call *call) {
    hf_arena *arena = &call->req->arena;
    place at;
    HF_CHECK(find_file(call, &at));
    lines all = lines_of(arena, hf_or(at.file.text, ""));
    int64_t after = hf_arg_int(call, "insert_line", 0);
    if (after < 0 || after > (int64_t)all.count)
        return hf_fail(&call->req->err, HF_ERR_INVALID,
                       "Invalid `insert_line` parameter: %lld. It should be within the range of "
                       "lines of the file: [0, %zu]",
                       (long long)after, all.count);
    hf_str added = hf_str_of(hf_arg_text(call, "insert_text"));
    added.len -= hf_str_ends(added, "\n");
    const char *text = at.file.text;
    const char *content = after == (int64_t)all.count
                              ? hf_format(arena, "%s\n%.*s", text, HF_STR_ARG(added))
                              : hf_format(arena, "%.*s%.*s\n%s", (int)(all.items[after].ptr - text),
                                          text, HF_STR_ARG(added), all.items[after].ptr);
    HF_CHECK(write_file(call, &at, content));
    hf_buf_printf(&call->text, "The file %s has been edited.", at.given);
    return finish_write(call, &at, content);
}

hf_status hf_op_file_delete(hf_call *call) {
    place at;
    HF_CHECK(find_existing(call, "path", &at));
    if (hf_equal(at.path, HF_MEMORY_FILE_ROOT))
        return hf_fail(&call->req->err, HF_ERR_INVALID,
                       HF_MEMORY_FILE_ROOT " itself cannot be deleted; name what is in it");
    hf_change change = change_of(call);
    HF_CHECK(hf_memory_path_move(&change, at.path, NULL));
    hf_buf_printf(&call->text, "Successfully deleted %s", at.given);
    return finish(call, &(hf_memory){0});
}

hf_status hf_op_file_rename(hf_call *call) {
    place from;
    place to;
    HF_CHECK(find_existing(call, "old_path", &from));
    HF_CHECK(find_free(call, "new_path", &to));
    if (hf_path_within(from.path, to.path))
        return hf_fail(&call->req->err, HF_ERR_INVALID,
                       "%s cannot move into itself; choose a path outside it", from.given);
    hf_change change = change_of(call);
    HF_CHECK(hf_memory_path_move(&change, from.path, to.path));
    hf_buf_printf(&call->text, "Successfully renamed %s to %s", from.given, to.given);
    to.file = hf_memory_file_get(call->req, call->db, to.path);
    return finish(call, &to.file);
}
