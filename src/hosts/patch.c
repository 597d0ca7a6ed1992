#include "hosts/patch.h"

#include "base/file.h"

enum {
    MAX_FILE_BYTES = 1 << 20,
    MAX_PLACED_HUNKS = 100 /* Each costs a copy of its file. */
};

/* The section of the patch that is being read. */
typedef struct {
    const char *path; /* NULL between sections. */
    bool is_new;
    size_t moved_at; /* If it moves: the count of edits, up to the deletion of its old path. */
    bool has_edit;
    const char *original; /* Before the call: the file to update, if it can be read. */
    hf_str text;          /* The same, with the hunks so far. */
    size_t cursor;        /* The next hunk comes after this. */
} section;

typedef struct {
    const hf_tool_call *call;
    section file;
    size_t placed_hunks;
    bool differs; /* The hunk has more than context. */
    hf_buf before;
    hf_buf after;
} reader;

/* Where `lines` next stand in the file, if the space around each is ignored. */
static bool find_lines(const section *file, hf_str lines, size_t *start, size_t *end) {
    hf_str from = hf_str_from(file->text, file->cursor);
    for (hf_str skipped; from.len > 0; hf_str_next_line(&from, &skipped)) {
        hf_str rest = from;
        bool matches = true;
        for (hf_str left = lines, wanted, line; matches && hf_str_next_line(&left, &wanted);)
            matches = hf_str_next_line(&rest, &line) &&
                      hf_str_equal(hf_str_trim(line), hf_str_trim(wanted));
        *start = file->text.len - from.len;
        *end = file->text.len - rest.len;
        if (matches)
            return true;
    }
    return false;
}

/* An hf_edit stands for the first place that has its old text, while a hunk is placed by its "@@"
 * line, by the hunks before it, or at the end if it only adds. So it gets as much of the text
 * before it as makes the two agree. */
static void place(reader *in, hf_edit *edit) {
    hf_arena *arena = in->call->arena;
    section *file = &in->file;
    size_t start = file->text.len;
    size_t end = file->text.len;
    if (in->placed_hunks++ >= MAX_PLACED_HUNKS ||
        (in->before.len > 0 && !find_lines(file, hf_buf_str(&in->before), &start, &end))) {
        file->original = NULL;
        return;
    }
    size_t from = start;
    for (size_t step = 1;; step *= 2) {
        edit->old_text = hf_str_copy(arena, hf_str_slice(file->text, from, end));
        if (from == 0 || (from < end && hf_str_find(file->text, edit->old_text) == from))
            break;
        for (from -= HF_MIN(step, from); from > 0 && file->text.ptr[from - 1] != '\n';)
            from--;
    }
    hf_str lead = hf_str_slice(file->text, from, start);
    edit->new_text =
        hf_format(arena, "%.*s%s%s", HF_STR_ARG(lead),
                  lead.len > 0 && !hf_str_ends(lead, "\n") ? "\n" : "", edit->new_text);
    file->text = hf_str_of(hf_format(arena, "%.*s%s%s", (int)from, file->text.ptr, edit->new_text,
                                     file->text.ptr + end));
    if (in->before.len > 0)
        file->cursor = from + hf_str_of(edit->new_text).len;
}

static hf_edit edit_of_hunk(const reader *in) {
    return (hf_edit){.old_text = in->file.is_new ? NULL : hf_buf_text(&in->before),
                     .new_text = hf_buf_text(&in->after)};
}

static void end_hunk(reader *in) {
    section *file = &in->file;
    hf_edit edit = edit_of_hunk(in);
    if (in->differs && file->original)
        place(in, &edit);
    if (in->differs) {
        hf_tool_add_edit(in->call, file->path, edit);
        file->has_edit = true;
    }
    in->differs = false;
    in->before = in->after = (hf_buf){.arena = in->call->arena};
}

static void end_file(reader *in) {
    section *file = &in->file;
    end_hunk(in);
    if (file->moved_at && file->original) {
        /* The new path has nothing yet for hunks to change. */
        in->call->tool->edits.count = file->moved_at;
        hf_tool_add_edit(in->call, file->path,
                         (hf_edit){.new_text = file->text.ptr, .original = file->original});
    } else if (!file->has_edit) {
        /* An empty new file has no hunk, but is a change all the same. */
        hf_tool_add_edit(in->call, file->path, edit_of_hunk(in));
    }
    *file = (section){0};
}

static void begin_update(reader *in, const char *path) {
    const hf_tool_call *call = in->call;
    in->file.path = path;
    if (call->event->kind != HF_EVENT_PRE_TOOL || hf_empty(path))
        return;
    in->file.original = hf_file_read_text(call->arena, hf_tool_path(call, path), MAX_FILE_BYTES);
    in->file.text = hf_str_of(in->file.original);
}

/* "@@ def total():" names a line above the hunk. */
static void begin_hunk(reader *in, hf_str line) {
    end_hunk(in);
    hf_str above = hf_str_trim(hf_str_from(line, hf_str_of("@@").len));
    size_t start;
    size_t end;
    if (in->file.original && above.len > 0 && find_lines(&in->file, above, &start, &end))
        in->file.cursor = end;
}

static const char *path_after(const reader *in, hf_str line, const char *header) {
    if (!hf_str_starts(line, header))
        return NULL;
    return hf_str_copy(in->call->arena, hf_str_trim(hf_str_from(line, hf_str_of(header).len)));
}

static bool read_header(reader *in, hf_str line) {
    const char *added = path_after(in, line, "*** Add File:");
    const char *updated = path_after(in, line, "*** Update File:");
    const char *deleted = path_after(in, line, "*** Delete File:");
    const char *moved_to = path_after(in, line, "*** Move to:");
    if (moved_to) {
        hf_tool_add_edit(in->call, in->file.path, (hf_edit){.deletes_file = true});
        in->file.path = moved_to;
        in->file.moved_at = in->call->tool->edits.count;
        return true;
    }
    if (!added && !updated && !deleted && !hf_str_starts(line, "*** End Patch"))
        return hf_str_starts(line, "*** End of File");
    end_file(in);
    hf_tool_add_edit(in->call, deleted, (hf_edit){.deletes_file = true});
    if (added)
        in->file = (section){.path = added, .is_new = true};
    else
        begin_update(in, updated);
    return true;
}

static void read_change(reader *in, hf_str line) {
    bool is_added = hf_str_starts(line, "+");
    bool is_removed = hf_str_starts(line, "-");
    hf_str text = hf_str_from(line, is_added || is_removed || hf_str_starts(line, " ") ? 1 : 0);
    in->differs |= is_added || is_removed;
    if (!is_added)
        hf_buf_printf(&in->before, "%.*s\n", HF_STR_ARG(text));
    if (is_added || (!is_removed && !in->file.is_new))
        hf_buf_printf(&in->after, "%.*s\n", HF_STR_ARG(text));
}

void hf_patch_decode(const hf_tool_call *call, const char *patch) {
    reader in = {.call = call};
    end_hunk(&in);
    for (hf_str rest = hf_str_of(patch), line; hf_str_next_line(&rest, &line);) {
        /* A header may be indented, except where it would be a line of context. */
        bool is_in_update = in.file.path && !in.file.is_new;
        if (read_header(&in, is_in_update ? line : hf_str_trim(line)))
            continue;
        if (hf_str_starts(line, "@@"))
            begin_hunk(&in, line);
        else if (in.file.path)
            read_change(&in, line);
    }
    end_file(&in);
}
