/* three_layer.c: claude-memory-3layer's folder: topics, daily notes and MEMORY.md. */
#include "share/formats.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "journal/prompt.h"
#include "share/notes.h"

#include <string.h>

enum {
    UUID_LENGTH = 36,
    MAX_ITEM_BYTES = 64 * 1024,
    DAILY_NAME_LENGTH = sizeof "2026-03-09.md" - 1
};

static bool is_daily_note(hf_arena *arena, const char *name) {
    return strlen(name) == DAILY_NAME_LENGTH && hf_ends(name, ".md") &&
           hf_import_local_time(hf_format(arena, "%.10s", name)) != 0;
}

static bool detect(const hf_importer *import) {
    hf_arena *arena = &import->req->arena;
    hf_strings days = hf_dir_list(arena, hf_path_join(arena, import->path, "memory"));
    for (size_t i = 0; i < days.count; i++)
        if (is_daily_note(arena, days.items[i]))
            return true;
    return hf_file_is_dir(hf_path_join(arena, import->path, "areas/topics"));
}

/* Given a real hook's payload, the extractor saves the session's id as a fact. */
static bool is_session_id(hf_str text) {
    return text.len == UUID_LENGTH && strspn(text.ptr, "0123456789abcdef-") >= UUID_LENGTH;
}

static void add(hf_importer *import, hf_arena *scratch, hf_memory memory) {
    hf_str text = hf_str_trim(hf_str_of(memory.text));
    memory.text = hf_str_copy(scratch, text);
    if (!is_session_id(text))
        hf_import_statement(import, scratch, memory, NULL);
}

/* Nothing links a superseded item to its successor, so it ends when the topic next changed. */
static int64_t end_of(const hf_json *items, size_t index, int64_t from_ms) {
    for (size_t i = index + 1; i < hf_json_count(items); i++) {
        int64_t later_ms = hf_import_local_time(hf_json_text(hf_json_at(items, i), "timestamp"));
        if (later_ms > from_ms)
            return later_ms;
    }
    return from_ms;
}

/* The file is written indented, so in one that was cut off or badly merged, each item that still
 * parses starts a line. */
static const hf_json *salvage_items(hf_importer *import, hf_arena *scratch, hf_str rest) {
    hf_json *items = hf_json_array(scratch);
    const char *read_until = rest.ptr;
    hf_str line;
    for (size_t number = 1; hf_str_next_line(&rest, &line); number++) {
        line = hf_str_trim(line);
        json_tokener *parser =
            hf_str_starts(line, "{") && line.ptr >= read_until ? json_tokener_new() : NULL;
        if (!parser)
            continue;
        size_t length = HF_MIN((size_t)(rest.ptr + rest.len - line.ptr), MAX_ITEM_BYTES);
        hf_json *item = json_tokener_parse_ex(parser, line.ptr, (int)length);
        if (item) {
            hf_json_push(items, hf_json_own(scratch, item));
            read_until = line.ptr + json_tokener_get_parse_end(parser);
        } else {
            hf_import_reject(import, number, "the item that starts here is not valid JSON");
        }
        json_tokener_free(parser);
    }
    return items;
}

static void read_topic(hf_importer *import, hf_arena *scratch, const char *topic, hf_str content) {
    hf_err err = {.message = "not a JSON array"};
    if (hf_str_trim(content).len == 0)
        return;
    content = hf_str_of(hf_text_repair(scratch, content));
    const hf_json *items = hf_json_parse(scratch, content, &err);
    if (!json_object_is_type(items, json_type_array)) {
        size_t bad = import->bad;
        items = salvage_items(import, scratch, content);
        if (import->bad == bad)
            hf_import_reject(import, 0, err.message);
    }
    for (size_t i = 0; i < hf_json_count(items); i++) {
        const hf_json *item = hf_json_at(items, i);
        hf_memory memory = {.text = hf_json_text(item, "fact"),
                            .key = hf_json_text(item, "id"),
                            .kind = hf_heading_kind(hf_json_text(item, "category")),
                            .topic = topic,
                            .valid_from_ms = hf_import_local_time(hf_json_text(item, "timestamp"))};
        if (!hf_equal(hf_or(hf_json_text(item, "status"), "active"), "active")) {
            memory.state = HF_MEMORY_SUPERSEDED;
            memory.valid_to_ms = end_of(items, i, memory.valid_from_ms);
        }
        if (memory.text)
            add(import, scratch, memory);
        else
            hf_import_reject(import, 0, hf_format(scratch, "item %zu has no \"fact\"", i + 1));
    }
}

static void add_entry(hf_importer *import, hf_arena *scratch, hf_memory entry, const hf_buf *text) {
    entry.text = hf_buf_text(text);
    if (hf_without_list_marker(hf_buf_str(text)).len == hf_str_trim(hf_buf_str(text)).len) {
        add(import, scratch, entry);
        return;
    }
    hf_notes list = hf_notes_read(scratch, hf_buf_str(text)); /* Written by hand. */
    for (size_t i = 0; i < list.notes.count; i++) {
        entry.text = hf_note_statement(scratch, &list.notes.items[i], NULL);
        add(import, scratch, entry);
    }
}

/* Entries are kept word for word, since most repeat an item and must be known as such. */
static void read_day(hf_importer *import, hf_arena *scratch, const char *name, hf_str content) {
    const char *day = hf_format(scratch, "%.10s", name);
    hf_memory entry = {.kind = "note", .valid_from_ms = hf_import_local_time(day)};
    hf_buf text = {.arena = scratch};
    for (hf_str line; hf_str_next_line(&content, &line);) {
        if (hf_str_starts(line, "## ") || hf_str_starts(line, "# ")) {
            add_entry(import, scratch, entry, &text);
            hf_buf_truncate(&text, 0);
            entry.topic = NULL;
            int64_t at_ms = hf_import_local_time(
                hf_format(scratch, "%sT%.*s:00", day, HF_STR_ARG(hf_str_slice(line, 3, 8))));
            entry.valid_from_ms = at_ms ? at_ms : entry.valid_from_ms;
        } else if (hf_str_starts(line, "Topics: ")) {
            hf_strings topics = hf_strings_split(scratch, hf_str_from(line, 8), ',');
            entry.topic = topics.count ? topics.items[0] : NULL;
        } else {
            hf_buf_printf(&text, "%s\n", hf_text_repair(scratch, line));
        }
    }
    add_entry(import, scratch, entry, &text);
}

static void read_lasting(hf_importer *import, hf_arena *scratch, const char *name, hf_str content) {
    hf_notes file = hf_notes_read(scratch, content);
    for (size_t i = 0; i < file.notes.count; i++) {
        const hf_note *note = &file.notes.items[i];
        add(import, scratch,
            (hf_memory){.text = hf_note_statement(scratch, note, NULL),
                        .key = name,
                        .kind = hf_heading_kind(note->heading)});
    }
}

static void read_file(hf_importer *import, const char *path, const char *name,
                      void (*read)(hf_importer *, hf_arena *, const char *, hf_str)) {
    hf_arena scratch = {0};
    if (hf_file_exists(path))
        read(import, &scratch, name, hf_import_open(import, &scratch, path));
    hf_arena_release(&scratch);
}

/* Topics come first: daily notes repeat them without a status, and would revive what has ended. */
static hf_status read_all(hf_importer *import) {
    hf_arena *arena = &import->req->arena;
    const char *root = import->path;
    hf_strings topics = hf_dir_list(arena, hf_path_join(arena, root, "areas/topics"));
    for (size_t i = 0; i < topics.count; i++)
        read_file(import, hf_format(arena, "%s/areas/topics/%s/items.json", root, topics.items[i]),
                  topics.items[i], read_topic);
    read_file(import, hf_path_join(arena, root, "MEMORY.md"), "MEMORY.md", read_lasting);
    hf_strings days = hf_dir_list(arena, hf_path_join(arena, root, "memory"));
    for (size_t i = 0; i < days.count; i++)
        if (is_daily_note(arena, days.items[i]))
            read_file(import, hf_format(arena, "%s/memory/%s", root, days.items[i]), days.items[i],
                      read_day);
    return hf_db_status(import->db);
}

const hf_store_format hf_three_layer_format = {
    .name = "3layer",
    .title = "a claude-memory-3layer folder",
    .places = ".claude/memory",
    .detect = detect,
    .read = read_all,
};
