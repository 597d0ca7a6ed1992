#include "hosts/patch.h"

typedef struct {
    const hf_tool_call *call;
    const char *path; /* NULL outside a file's section. */
    bool is_new;
    bool has_edit; /* For this file. */
    bool differs;  /* The hunk has more than context. */
    hf_buf before;
    hf_buf after;
} reader;

static void add_edit(reader *in) {
    hf_tool_add_edit(in->call, in->path,
                     (hf_edit){.old_text = in->is_new ? NULL : hf_buf_text(&in->before),
                               .new_text = hf_buf_text(&in->after)});
    in->has_edit = true;
}

static void end_hunk(reader *in) {
    if (in->differs)
        add_edit(in);
    in->differs = false;
    in->before = in->after = (hf_buf){.arena = in->call->arena};
}

/* An empty new file and a bare move have no hunk, but are changes all the same. */
static void end_file(reader *in) {
    end_hunk(in);
    if (!in->has_edit)
        add_edit(in);
    in->path = NULL;
    in->is_new = in->has_edit = false;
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
        hf_tool_add_edit(in->call, in->path, (hf_edit){.deletes_file = true});
        in->path = moved_to;
        return true;
    }
    if (!added && !updated && !deleted && !hf_str_starts(line, "*** End Patch"))
        return hf_str_starts(line, "*** End of File");
    end_file(in);
    hf_tool_add_edit(in->call, deleted, (hf_edit){.deletes_file = true});
    in->path = added ? added : updated;
    in->is_new = added != NULL;
    return true;
}

static void read_change(reader *in, hf_str line) {
    bool is_added = hf_str_starts(line, "+");
    bool is_removed = hf_str_starts(line, "-");
    hf_str text = hf_str_from(line, is_added || is_removed || hf_str_starts(line, " ") ? 1 : 0);
    in->differs |= is_added || is_removed;
    if (!is_added)
        hf_buf_printf(&in->before, "%.*s\n", HF_STR_ARG(text));
    if (is_added || (!is_removed && !in->is_new))
        hf_buf_printf(&in->after, "%.*s\n", HF_STR_ARG(text));
}

void hf_patch_decode(const hf_tool_call *call, const char *patch) {
    reader in = {.call = call};
    end_hunk(&in);
    for (hf_str rest = hf_str_of(patch), line; hf_str_next_line(&rest, &line);) {
        /* A header may be indented, except where it would be a line of context. */
        bool is_in_update = in.path && !in.is_new;
        if (read_header(&in, is_in_update ? line : hf_str_trim(line)))
            continue;
        if (hf_str_starts(line, "@@"))
            end_hunk(&in);
        else if (in.path)
            read_change(&in, line);
    }
    end_file(&in);
}
