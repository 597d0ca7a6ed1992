#include "store/git.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

enum {
    MAX_REF_BYTES = 4096,
    MAX_PACKED_REFS_BYTES = 32 << 20,
    LONGEST_RUN_MS = 120000
};

static const char *read_ref_file(hf_arena *arena, const char *dir, const char *name) {
    const char *text = hf_file_read_text(arena, hf_path_join(arena, dir, name), MAX_REF_BYTES);
    return text ? hf_str_copy(arena, hf_str_trim(hf_str_of(text))) : NULL;
}

static const char *read_packed_ref(hf_arena *arena, const char *common_dir, const char *ref) {
    const char *path = hf_path_join(arena, common_dir, "packed-refs");
    hf_str rest = hf_str_of(hf_file_read_text(arena, path, MAX_PACKED_REFS_BYTES));
    for (hf_str line, commit; hf_str_next_line(&rest, &line);)
        if (hf_str_next(&line, ' ', &commit) && hf_str_is(line, ref))
            return hf_str_copy(arena, commit);
    return NULL;
}

static const char *if_commit_id(const char *text) {
    hf_str id = hf_str_of(text);
    for (size_t i = 0; i < id.len; i++)
        if (!hf_is_digit(id.ptr[i]) && (id.ptr[i] < 'a' || id.ptr[i] > 'f'))
            return NULL;
    return id.len >= 40 ? text : NULL;
}

hf_git_head hf_git_read_head(hf_req *req) {
    static const char branch_prefix[] = "ref: refs/heads/";
    hf_arena *arena = &req->arena;
    const hf_project *project = &req->project;
    const char *head = project->git_dir ? read_ref_file(arena, project->git_dir, "HEAD") : NULL;
    if (!hf_starts(head, branch_prefix))
        return (hf_git_head){.commit = if_commit_id(head)};
    const char *branch = head + sizeof branch_prefix - 1;
    /* What a repository whose references are in a reftable leaves in HEAD. */
    if (hf_equal(branch, ".invalid"))
        return (hf_git_head){0};
    const char *ref = hf_format(arena, "refs/heads/%s", branch);
    const char *commit = read_ref_file(arena, project->common_dir, ref);
    if (!commit)
        commit = read_packed_ref(arena, project->common_dir, ref);
    return (hf_git_head){.branch = branch, .commit = if_commit_id(commit)};
}

bool hf_git_run(hf_req *req, const char *const *args, hf_str *output) {
    static const char *const options[] = {
        "git", "--no-optional-locks",  "-c", "core.fsmonitor=false",
        "-c",  "core.quotePath=false", "-c", "log.showSignature=false"};
    *output = hf_str_of(NULL);
    if (!req->project.git_dir)
        return false;
    hf_strings argv = {0};
    for (size_t i = 0; i < HF_COUNT(options); i++)
        hf_strings_add(&req->arena, &argv, options[i]);
    for (; *args; args++)
        hf_strings_add(&req->arena, &argv, *args);
    hf_strings_add(&req->arena, &argv, NULL);
    hf_command command = {
        .argv = argv.items,
        .cwd = req->project.root,
        .timeout_ms = HF_MIN(hf_req_time_left_ms(req) / 4, LONGEST_RUN_MS),
        .max_output = (size_t)256 << 20,
    };
    hf_outcome outcome;
    hf_err ignored;
    if (hf_process_run(&req->arena, &command, &outcome, &ignored) != HF_OK)
        return false;
    *output = outcome.output;
    return outcome.exit_code == 0;
}
