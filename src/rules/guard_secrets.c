/* guard_secrets.c: credential files that would be read, and secrets that would be written. */
#include "base/file.h"
#include "rules/guard_parts.h"
#include "scan/redact.h"
#include "store/git.h"

static const char *shown_path(const hf_touch *file) {
    return hf_empty(file->relative) ? file->path : file->relative;
}

/* Counting lines or loading variables shows the agent nothing. */
static bool reveals_content(const hf_guard_case *it, const hf_touch *file) {
    if (!it->call->shell)
        return true;
    hf_strings heads = hf_guard_values(it->arena, it->guard, "blind");
    for (size_t i = 0; i < heads.count && file->command; i++)
        if (hf_head_matches(it->arena, hf_str_of(heads.items[i]), file->command))
            return false;
    return !hf_guard_finds(it->arena, it->guard, "loads", it->call->command);
}

static bool is_credential_file(const hf_guard *guard, const char *path) {
    return hf_guard_lists_path(guard, "files", path) && !hf_guard_lists_path(guard, "but", path);
}

/* An MCP tool that reads files has no neutral form, so any of its arguments may be the path. */
static const char *named_by_tool(const hf_guard_case *it) {
    hf_strings texts = hf_guard_texts(it);
    hf_shell_command here = {.cwd = it->call->root};
    for (size_t i = 0; i < texts.count; i++) {
        const char *path = hf_shell_path(it->arena, &here, texts.items[i]);
        if (path && is_credential_file(it->guard, path))
            return hf_format(it->arena, "read %s", path);
    }
    return NULL;
}

const char *hf_check_reads_listed(const hf_guard_case *it) {
    if (it->call->input)
        return named_by_tool(it);
    for (size_t i = 0; i < it->call->files.count; i++) {
        const hf_touch *file = &it->call->files.items[i];
        if (file->access != HF_ACCESS_READ)
            continue;
        bool is_listed = is_credential_file(it->guard, file->path) ||
                         (hf_file_lstat(file->path).type == HF_FILE_LINK &&
                          is_credential_file(it->guard, hf_file_resolve(it->arena, file->path)));
        /* A Python environment is sometimes named .env. */
        if (is_listed && !(file->relative && hf_file_is_dir(file->path)) &&
            reveals_content(it, file))
            return hf_format(it->arena, "read %s", shown_path(file));
    }
    return NULL;
}

/* A secret on a line that the file does not hold yet. */
static const char *added_secret(hf_arena *arena, const hf_touch *file) {
    const char *kind = hf_secret_kind(arena, hf_str_of(file->new_text));
    if (!kind)
        return NULL;
    const char *old = hf_touch_replaced_text(arena, file);
    if (!hf_secret_kind(arena, hf_str_of(old)))
        return kind;
    for (hf_str rest = hf_str_of(file->new_text), line; hf_str_next_line(&rest, &line);)
        if ((kind = hf_secret_kind(arena, line)) &&
            !hf_contains(old, hf_str_copy(arena, hf_str_trim(line))))
            return kind;
    return NULL;
}

static bool would_be_committed(const hf_guard_case *it, const hf_touch *file) {
    hf_str output;
    if (!it->req->project.git_dir || !file->relative || hf_starts(file->relative, ".git/"))
        return false;
    if (hf_guard_lists_path(it->guard, "meant_for_secrets", file->path) &&
        !hf_guard_lists_path(it->guard, "but", file->path))
        return hf_git_run(it->req, HF_GIT_ARGS("ls-files", "--", file->relative), &output) &&
               output.len > 0;
    return !hf_git_run(it->req, HF_GIT_ARGS("check-ignore", "-q", "--", file->relative), &output);
}

const char *hf_check_secret_in_file(const hf_guard_case *it) {
    for (size_t i = 0; i < it->call->files.count; i++) {
        const hf_touch *file = &it->call->files.items[i];
        const char *kind = file->new_text ? added_secret(it->arena, file) : NULL;
        if (kind && (hf_guard_lists_path(it->guard, "memories", file->path) ||
                     would_be_committed(it, file)))
            return hf_format(it->arena, "a secret (%s) in %s", kind, shown_path(file));
    }
    return NULL;
}

const char *hf_check_secret_in_arguments(const hf_guard_case *it) {
    hf_strings texts = hf_guard_texts(it);
    const char *kind =
        hf_secret_kind(it->arena, hf_str_of(hf_strings_join(it->arena, &texts, " ")));
    return kind ? hf_format(it->arena, "a secret (%s) in a memory", kind) : NULL;
}
