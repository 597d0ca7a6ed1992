/* auto_memory.c: Claude Code's auto-memory. MEMORY.md is an index or holds notes itself; each other
 * file is one memory under front matter, or a page of notes. */
#include "share/formats.h"

#include "base/file.h"
#include "base/path.h"
#include "share/markdown_files.h"

#include <string.h>

enum {
    MAX_WHOLE_BYTES = 2000 /* What `recall` shows of one memory. */
};

static bool detect(const hf_importer *import) {
    hf_arena *arena = &import->req->arena;
    bool has_index = hf_file_exists(hf_path_join(arena, import->path, "MEMORY.md"));
    hf_strings names = hf_dir_list(arena, import->path);
    bool has_notes = false;
    for (size_t i = 0; i < names.count; i++)
        has_notes |= hf_ends(names.items[i], ".md");
    /* A project may have a MEMORY.md too, and its other Markdown files are no memories. */
    bool is_project = hf_file_exists(hf_path_join(arena, import->path, ".git"));
    return (has_index || (has_notes && hf_equal(hf_path_name(import->path), "memory"))) &&
           !is_project && !hf_import_is_markdown_export(import);
}

/* "[Title](file.md) - hook" only points at a file that is read anyway. */
static bool is_index_entry(const hf_importer *import, hf_arena *scratch, const char *text) {
    size_t open = hf_str_find(hf_str_of(text), "](");
    if (text[0] != '[' || open == HF_NOT_FOUND || import->content.ptr)
        return false;
    hf_str target = hf_str_from(hf_str_of(text), open + 2);
    const char *name = hf_str_copy(scratch, hf_str_slice(target, 0, hf_str_find(target, ")")));
    return hf_ends(name, ".md") && hf_file_exists(hf_path_join(scratch, import->path, name));
}

static void read_file(hf_importer *import, hf_arena *scratch, const char *name,
                      const hf_notes *file) {
    const char *description = hf_notes_field(scratch, file, "description");
    const char *kind = hf_heading_kind(hf_notes_field(scratch, file, "type"));
    hf_memory memory = {.key = name,
                        .kind = kind,
                        .valid_from_ms =
                            hf_import_local_time(hf_notes_field(scratch, file, "modified"))};
    bool is_one = file->front_matter.len > 0 && strlen(file->body) <= MAX_WHOLE_BYTES;
    bool adds_to_body = description && !hf_contains(file->body, description);
    if (is_one || adds_to_body) {
        memory.text = !adds_to_body ? file->body
                      : is_one && file->body[0]
                          ? hf_format(scratch, "%s\n%s", description, file->body)
                          : description;
        hf_import_statement(import, scratch, memory, NULL);
    }
    for (size_t i = 0; !is_one && i < file->notes.count; i++) {
        const hf_note *note = &file->notes.items[i];
        memory.text = hf_note_statement(scratch, note, note->heading);
        memory.kind = hf_or(kind, hf_heading_kind(note->heading));
        if (!is_index_entry(import, scratch, note->text))
            hf_import_statement(import, scratch, memory, NULL);
    }
}

static hf_status read_all(hf_importer *import) {
    return hf_import_markdown_files(import, read_file);
}

const hf_store_format hf_auto_memory_format = {
    .name = "auto-memory",
    .title = "Claude Code's auto-memory",
    .detect = detect,
    .read = read_all,
};
