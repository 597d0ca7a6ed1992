/* guard_self.c: calls that would weaken holdfast itself, or an item of the user's. */
#include "base/file.h"
#include "base/path.h"
#include "memory/change.h"
#include "rules/guard_parts.h"
#include "rules/rule.h"

#include <string.h>

enum {
    MAX_SETTINGS_BYTES = 1024 * 1024
};

static bool is_agents_own(hf_req *req, const char *id, bool is_rule) {
    hf_db *db = req->opened_db;
    if (!db)
        return false;
    hf_err before = req->err;
    hf_memory memory;
    hf_rule rule;
    bool is_own =
        is_rule ? hf_rule_find(req, db, id, &rule) == HF_OK && rule.origin == HF_ORIGIN_AGENT
                : hf_memory_find(req, db, id, &memory) == HF_OK && !hf_memory_is_guarded(&memory);
    req->err = before;
    return is_own;
}

/* An item that cannot be looked up may be the user's. */
const char *hf_check_names_users_item(const hf_guard_case *it) {
    hf_strings operands = hf_shell_operands(it->arena, it->command);
    bool is_rule = hf_equal(operands.items[0], "rule");
    size_t first = is_rule ? 2 : 1;
    bool names_one = hf_equal(operands.items[first - 1], "edit");
    size_t end = names_one ? HF_MIN(first + 1, operands.count) : operands.count;
    bool is_harmless = first < end;
    for (size_t i = first; i < end && is_harmless; i++)
        is_harmless = is_agents_own(it->req, operands.items[i], is_rule);
    return is_harmless ? NULL : hf_shell_command_text(it->arena, it->command);
}

static bool is_own_file(const hf_guard_case *it, const char *path) {
    const hf_project *project = &it->req->project;
    const char *const folders[] = {project->store_dir, project->user_data_dir,
                                   project->user_config_dir};
    for (size_t i = 0; i < HF_COUNT(folders); i++) {
        /* HOLDFAST_HOME may hold the project too. */
        bool holds_project = hf_path_within(folders[i], it->call->root);
        const char *rest = hf_path_within(folders[i], path);
        if (rest && !(holds_project && strchr(rest, '/')))
            return true;
    }
    return hf_guard_lists_path(it->guard, "files", path);
}

const char *hf_check_changes_own_files(const hf_guard_case *it) {
    if (it->command) {
        hf_strings operands = hf_shell_operands(it->arena, it->command);
        for (size_t i = 0; i < operands.count; i++) {
            const char *path = hf_shell_path(it->arena, it->command, operands.items[i]);
            if (path && is_own_file(it, path))
                return hf_shell_command_text(it->arena, it->command);
        }
        return NULL;
    }
    for (size_t i = 0; i < it->call->files.count; i++) {
        const hf_touch *file = &it->call->files.items[i];
        if (file->access != HF_ACCESS_READ && is_own_file(it, file->path))
            return hf_proposal_describe(it->call);
    }
    return NULL;
}

static size_t occurrences(const char *text, const char *word) {
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, word)); at++)
        count++;
    return count;
}

static bool has_our_hooks(hf_arena *arena, const char *path) {
    return hf_contains(hf_file_read_text(arena, path, MAX_SETTINGS_BYTES), "holdfast");
}

static bool change_weakens(const hf_guard_case *it, const hf_touch *file) {
    const char *old = hf_touch_replaced_text(it->arena, file);
    if (hf_guard_finds(it->arena, it->guard, "disables",
                       hf_or(file->new_text, it->call->command)) &&
        !hf_guard_finds(it->arena, it->guard, "disables", old))
        return true;
    if (!has_our_hooks(it->arena, file->path))
        return false;
    if (!file->new_text || (it->call->shell && !file->replaces_file))
        return true;
    hf_strings needed = hf_guard_values(it->arena, it->guard, "needed");
    for (size_t i = 0; i < needed.count; i++)
        if (occurrences(file->new_text, needed.items[i]) < occurrences(old, needed.items[i]))
            return true;
    return false;
}

/* Whether `path` is a file with our hooks, or a listed folder that has one at some depth. */
static bool holds_our_hooks(const hf_guard_case *it, const char *path) {
    if (hf_guard_lists_path(it->guard, "files", path))
        return has_our_hooks(it->arena, path);
    if (!hf_guard_lists_path(it->guard, "folders", path))
        return false;
    hf_strings names = hf_dir_list(it->arena, path);
    for (size_t i = 0; i < names.count; i++)
        if (holds_our_hooks(it, hf_path_join(it->arena, path, names.items[i])))
            return true;
    return false;
}

/* Deleting the folder, or files in it by a wildcard. */
static bool takes_settings_along(const hf_guard_case *it, const hf_touch *file) {
    if (file->access != HF_ACCESS_DELETE)
        return false;
    bool has_wildcard = strpbrk(hf_path_name(file->path), "*?");
    const char *folder = has_wildcard ? hf_path_parent(it->arena, file->path) : file->path;
    if (!hf_guard_lists_path(it->guard, "folders", folder))
        return false;
    hf_strings names = hf_dir_list(it->arena, folder);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = hf_path_join(it->arena, folder, names.items[i]);
        if ((!has_wildcard || hf_pattern_matches(hf_str_of(file->path), hf_str_of(path))) &&
            holds_our_hooks(it, path))
            return true;
    }
    return false;
}

const char *hf_check_weakens_hooks(const hf_guard_case *it) {
    for (size_t i = 0; i < it->call->files.count; i++) {
        const hf_touch *file = &it->call->files.items[i];
        if (file->access != HF_ACCESS_READ &&
            ((hf_guard_lists_path(it->guard, "files", file->path) && change_weakens(it, file)) ||
             takes_settings_along(it, file)))
            return hf_proposal_describe(it->call);
    }
    return NULL;
}
