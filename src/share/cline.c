/* cline.c: a memory bank as Cline, Roo Code and Kilo Code keep it: a folder of Markdown files. */
#include "share/formats.h"

#include "base/file.h"
#include "base/path.h"
#include "share/markdown_files.h"

static const char FILES[] = "projectbrief.md projectBrief.md productContext.md activeContext.md "
                            "systemPatterns.md techContext.md decisionLog.md";

static bool detect(const hf_importer *import) {
    hf_strings names = hf_dir_list(&import->req->arena, import->path);
    for (size_t i = 0; i < names.count; i++)
        if (hf_str_among(hf_str_of(names.items[i]), FILES))
            return true;
    return names.count > 0 && hf_equal(hf_path_name(import->path), "memory-bank");
}

/* Its lists hold fragments ("Payment export"), which mean something only under their heading. */
static void read_file(hf_importer *import, hf_arena *scratch, const char *name,
                      const hf_notes *file) {
    bool is_passing = hf_str_among(hf_str_of(name), "activeContext.md progress.md");
    for (size_t i = 0; i < file->notes.count; i++) {
        const hf_note *note = &file->notes.items[i];
        const char *kind = hf_or(hf_heading_kind(note->heading), hf_heading_kind(name));
        hf_memory memory = {.text = hf_note_statement(scratch, note, note->heading),
                            .key = name,
                            .kind = is_passing && !hf_equal(kind, "decision") ? "note" : kind};
        hf_import_statement(import, scratch, memory, NULL);
    }
}

static hf_status read_all(hf_importer *import) {
    return hf_import_markdown_files(import, read_file);
}

const hf_store_format hf_cline_format = {
    .name = "cline",
    .title = "a Cline memory bank",
    .places = "memory-bank cline_docs .cline/memory-bank .clinerules/memory-bank",
    .detect = detect,
    .read = read_all,
};
