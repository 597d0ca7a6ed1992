#include "rules/proposal.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

static hf_proposal *start(hf_req *req) {
    hf_proposal *proposal = HF_NEW(&req->arena, hf_proposal, 1);
    proposal->arena = &req->arena;
    proposal->root = hf_or(req->project.root, hf_or(req->cwd, "/"));
    return proposal;
}

static void add_touch(hf_req *req, hf_proposal *proposal, hf_touch touch) {
    if (hf_empty(touch.path))
        return;
    touch.path = hf_path_join(&req->arena, proposal->root, touch.path);
    touch.relative = req->project.root ? hf_project_relative(&req->arena, &req->project, touch.path)
                                       : hf_path_within(proposal->root, touch.path);
    *HF_PUSH(&req->arena, &proposal->files) = touch;
}

static void add_shell_files(hf_req *req, hf_proposal *proposal, const hf_shell_files *files) {
    for (size_t i = 0; i < files->count; i++) {
        const hf_shell_file *file = &files->items[i];
        add_touch(req, proposal,
                  (hf_touch){.path = file->path,
                             .access = file->access,
                             .new_text = file->content,
                             .replaces_file = file->access == HF_ACCESS_WRITE && !file->appends,
                             .command = file->command});
    }
}

static void add_shell(hf_req *req, hf_proposal *proposal, const char *command,
                      const hf_shell *shell) {
    proposal->command = command;
    proposal->shell = shell;
    if (!shell)
        return;
    add_shell_files(req, proposal, &shell->files);
    add_shell_files(req, proposal, &shell->patterns);
}

static void add_edit(hf_req *req, hf_proposal *proposal, const hf_edit *edit) {
    add_touch(req, proposal,
              (hf_touch){.path = edit->path,
                         .access = edit->deletes_file ? HF_ACCESS_DELETE : HF_ACCESS_WRITE,
                         .new_text = edit->new_text,
                         .old_text = edit->old_text ? edit->old_text : edit->original,
                         .replaces_file = !edit->old_text && !edit->original});
}

const hf_proposal *hf_proposal_of_event(hf_req *req, hf_event *event) {
    static const char owner;
    struct {
        const hf_event *event;
        const hf_proposal *proposal;
    } *built = hf_req_cache(req, &owner, sizeof *built);
    if (built->event == event)
        return built->proposal;
    const hf_tool *tool = &event->tool;
    hf_proposal *proposal = start(req);
    proposal->tool = tool->name;
    proposal->url = tool->url;
    if (tool->kind == HF_TOOL_SHELL)
        add_shell(req, proposal, tool->command, hf_event_shell(&req->arena, event));
    if (tool->kind == HF_TOOL_READ || tool->kind == HF_TOOL_SEARCH)
        add_touch(req, proposal, (hf_touch){.path = tool->path, .access = HF_ACCESS_READ});
    for (size_t i = 0; i < tool->edits.count; i++)
        add_edit(req, proposal, &tool->edits.items[i]);
    if (tool->kind == HF_TOOL_MCP || tool->kind == HF_TOOL_OTHER || tool->kind == HF_TOOL_FETCH)
        proposal->input = tool->input;
    built->event = event;
    built->proposal = proposal;
    return proposal;
}

const hf_proposal *hf_proposal_of_command(hf_req *req, const char *command, const char *cwd) {
    hf_proposal *proposal = start(req);
    cwd = hf_path_join(&req->arena, proposal->root, hf_or(cwd, "."));
    add_shell(req, proposal, command, hf_shell_parse(&req->arena, command, cwd));
    return proposal;
}

const hf_proposal *hf_proposal_of_file(hf_req *req, const char *path, const char *content) {
    hf_proposal *proposal = start(req);
    add_touch(
        req, proposal,
        (hf_touch){.path = path, .access = HF_ACCESS_WRITE, .new_text = content, .first_line = 1});
    return proposal;
}

/* Diffs. */

/* Git quotes a name with unusual bytes as a C string. */
static const char *unquoted(hf_arena *arena, hf_str name) {
    if (!hf_str_starts(name, "\""))
        return hf_str_copy(arena, hf_str_slice(name, 0, hf_str_find(name, "\t")));
    hf_buf out = {.arena = arena};
    for (size_t i = 1; i < name.len && name.ptr[i] != '"'; i++) {
        char byte = name.ptr[i];
        if (byte == '\\' && i + 3 < name.len && hf_is_digit(name.ptr[i + 1])) {
            byte = (char)strtol(hf_str_copy(arena, hf_str_slice(name, i + 1, i + 4)), NULL, 8);
            i += 3;
        } else if (byte == '\\' && i + 1 < name.len) {
            byte = name.ptr[++i];
        }
        hf_buf_putc(&out, byte);
    }
    return hf_buf_text(&out);
}

/* The name after "--- " or "+++ ", without git's prefix; NULL for /dev/null. */
static const char *side_name(hf_arena *arena, hf_str line) {
    const char *name = unquoted(arena, hf_str_from(line, strlen("--- ")));
    if (hf_equal(name, "/dev/null"))
        return NULL;
    return name[0] && strchr("abciw", name[0]) && name[1] == '/' ? name + 2 : name;
}

/* Reads "12,3" or "12" after `sign` in a hunk's header, and returns the count of lines. */
static long range_after(const char *header, char sign, int *first) {
    const char *at = strchr(header, sign);
    if (!at)
        return 0;
    char *end;
    *first = (int)HF_MIN(strtol(at + 1, &end, 10), INT32_MAX / 2);
    return *end == ',' ? strtol(end + 1, NULL, 10) : 1;
}

static hf_touch read_hunk(hf_arena *arena, const char *header, hf_str *rest) {
    hf_touch touch = {.access = HF_ACCESS_WRITE};
    long old_left = range_after(header, '-', &touch.first_line);
    long new_left = range_after(header, '+', &touch.first_line);
    hf_buf before = {.arena = arena};
    hf_buf after = {.arena = arena};
    for (hf_str line; (old_left > 0 || new_left > 0) && hf_str_next_line(rest, &line);) {
        if (hf_str_starts(line, "\\"))
            continue;
        if (!hf_str_starts(line, "+") && old_left-- > 0)
            hf_buf_printf(&before, "%.*s\n", HF_STR_ARG(hf_str_from(line, 1)));
        if (!hf_str_starts(line, "-") && new_left-- > 0)
            hf_buf_printf(&after, "%.*s\n", HF_STR_ARG(hf_str_from(line, 1)));
    }
    touch.old_text = hf_buf_text(&before);
    touch.new_text = hf_buf_text(&after);
    return touch;
}

/* Binary and empty files have no hunk, only "diff --git a/NAME b/NAME". */
static const char *name_in_header(hf_arena *arena, hf_str line) {
    hf_str names = hf_str_from(line, strlen("diff --git "));
    return side_name(
        arena, hf_str_from(line, line.len - names.len / 2 - HF_MIN(line.len, strlen("--- "))));
}

const hf_proposal *hf_proposal_of_diff(hf_req *req, hf_str diff) {
    hf_arena *arena = &req->arena;
    hf_proposal *proposal = start(req);
    const char *name = NULL;
    hf_touch without_hunk = {0};
    for (hf_str line; hf_str_next_line(&diff, &line);) {
        if (hf_str_starts(line, "diff --git ")) {
            add_touch(req, proposal, without_hunk);
            without_hunk =
                (hf_touch){.path = name_in_header(arena, line), .access = HF_ACCESS_WRITE};
        } else if (hf_str_starts(line, "deleted file mode")) {
            without_hunk.access = HF_ACCESS_DELETE;
        } else if (hf_str_starts(line, "rename from ")) {
            const char *old = unquoted(arena, hf_str_from(line, strlen("rename from ")));
            add_touch(req, proposal, (hf_touch){.path = old, .access = HF_ACCESS_DELETE});
        } else if (hf_str_starts(line, "rename to ")) {
            without_hunk.path = unquoted(arena, hf_str_from(line, strlen("rename to ")));
        } else if (hf_str_starts(line, "--- ")) {
            name = side_name(arena, line);
        } else if (hf_str_starts(line, "+++ ")) {
            without_hunk = (hf_touch){.path = side_name(arena, line) ? NULL : name,
                                      .access = HF_ACCESS_DELETE};
            name = side_name(arena, line);
        } else if (hf_str_starts(line, "@@ -")) {
            hf_touch touch = read_hunk(arena, hf_str_copy(arena, line), &diff);
            touch.path = name;
            add_touch(req, proposal, touch);
        }
    }
    add_touch(req, proposal, without_hunk);
    return proposal;
}

const hf_proposal *hf_proposal_of_entry(hf_req *req, const hf_entry *entry) {
    if (hf_equal(entry->kind, HF_ENTRY_COMMAND))
        return hf_proposal_of_command(req, entry->subject, entry->ref);
    hf_proposal *proposal = start(req);
    if (hf_equal(entry->kind, HF_ENTRY_READ))
        add_touch(req, proposal, (hf_touch){.path = entry->subject, .access = HF_ACCESS_READ});
    if (hf_equal(entry->kind, HF_ENTRY_EDIT))
        add_touch(req, proposal,
                  (hf_touch){.path = entry->subject,
                             .access = entry->status == 1 ? HF_ACCESS_DELETE : HF_ACCESS_WRITE,
                             .new_text = entry->detail});
    return proposal;
}

const char *hf_proposal_describe(const hf_proposal *proposal) {
    static const char *const verbs[] = {"read", "edit", "delete"};
    if (proposal->command)
        return proposal->command;
    if (proposal->files.count > 0) {
        const hf_touch *file = &proposal->files.items[0];
        return hf_format(proposal->arena, "%s %s", verbs[file->access],
                         hf_empty(file->relative) ? file->path : file->relative);
    }
    return hf_or(proposal->url, hf_or(proposal->tool, "a call"));
}
