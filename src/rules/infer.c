/* infer.c: counting corrections, and learning from a failed command and the one that worked. */
#include "rules/infer.h"

#include "base/id.h"
#include "journal/privacy.h"
#include "rules/directive/directive.h"
#include "rules/judge.h"

#include <string.h>

static const char HOW_FAILURE[] = "failure";

static hf_status add_corrections(hf_req *req, hf_db *db, hf_rule *rule, int64_t count,
                                 hf_strings *notices) {
    hf_verdict before = hf_rule_force(&req->config, rule);
    rule->corrections += count;
    HF_CHECK(hf_rule_save(req, db, rule, HF_ORIGIN_TOOL, "rule.correct"));
    hf_verdict now = hf_rule_force(&req->config, rule);
    const char *id = hf_id_short(&req->arena, rule->id);
    if (now != before)
        hf_strings_add(
            &req->arena, notices,
            hf_format(
                &req->arena,
                "after %lld corrections rule %s now %s: %s Say \"undo that rule\" to lift it.",
                (long long)rule->corrections, id, now == HF_VERDICT_DENY ? "denies" : "asks",
                rule->text));
    return HF_OK;
}

hf_status hf_infer_count(hf_req *req, hf_db *db, hf_rule rule, int64_t needed,
                         hf_strings *notices) {
    hf_rule twin = hf_rule_twin(req, db, &rule);
    if (twin.id && twin.state == HF_RULE_OFF)
        return HF_OK; /* It was turned down. */
    if (twin.id && twin.state == HF_RULE_ACTIVE)
        return add_corrections(req, db, &twin, rule.corrections, notices);
    rule.seq = twin.seq;
    rule.id = twin.id;
    rule.corrections += twin.corrections;
    rule.origin = HF_ORIGIN_TOOL;
    rule.severity = HF_SEVERITY_WARNING;
    rule.state = rule.corrections >= needed ? HF_RULE_ACTIVE : HF_RULE_CANDIDATE;
    hf_status status = hf_rule_save(req, db, &rule, HF_ORIGIN_TOOL, "rule.propose");
    if (status == HF_OK && rule.state == HF_RULE_ACTIVE) {
        const char *id = hf_id_short(&req->arena, rule.id);
        hf_strings_add(&req->arena, notices,
                       hf_format(&req->arena,
                                 "proposed rule %s for this project: %s It warns until you run "
                                 "'holdfast rule confirm %s'. Say \"undo that rule\" to drop it.",
                                 id, rule.text, id));
    }
    return status == HF_ERR_INVALID ? HF_OK : status; /* Text that makes no matcher is no fault. */
}

hf_status hf_infer_from_rejection(hf_req *req, hf_db *db, const hf_proposal *call,
                                  hf_strings *notices) {
    hf_rules rules = hf_rules_for_call(req, db, call);
    for (size_t i = 0; i < rules.count; i++)
        if (rules.items[i].origin != HF_ORIGIN_USER &&
            hf_rule_match(req, db, &rules.items[i], call, 0).found)
            HF_CHECK(add_corrections(req, db, &rules.items[i], 1, notices));
    return HF_OK;
}

/* --- Failures --- */

/* The line's one command that is not `cd` or a filter on its output, or NULL. */
static const hf_shell_command *main_command(const hf_shell *shell) {
    const hf_shell_command *found = NULL;
    for (size_t i = 0; shell && i < shell->commands.count; i++) {
        const hf_shell_command *command = &shell->commands.items[i];
        if (command->piped_from || hf_equal(command->program, "cd"))
            continue;
        if (found)
            return NULL;
        found = command;
    }
    return found;
}

/* What `longer` has beyond `shorter`; false unless it has all of that, in order. */
static bool find_extras(hf_arena *arena, const hf_strings *shorter, const hf_strings *longer,
                        hf_strings *extras) {
    size_t matched = 0;
    for (size_t i = 0; i < longer->count; i++) {
        if (matched < shorter->count && hf_equal(shorter->items[matched], longer->items[i]))
            matched++;
        else
            hf_strings_add(arena, extras, longer->items[i]);
    }
    return matched == shorter->count;
}

/* "go test" of `go test ./...`: the program, and its subcommand if it seems to have one. */
static const char *head_of(hf_arena *arena, const hf_shell_command *command) {
    const char *first = command->args.count ? command->args.items[0] : "";
    bool is_word = first[0] && strspn(first, "abcdefghijklmnopqrstuvwxyz") == strlen(first);
    return is_word ? hf_format(arena, "%s %s", command->program, first) : command->program;
}

static const char *wrapper_head(hf_arena *arena, const hf_shell_command *wrapper,
                                const char *inner) {
    const char *head = head_of(arena, wrapper);
    if (hf_strings_contain(&wrapper->args, "-m"))
        return hf_format(arena, "%s -m", wrapper->program);
    return hf_ends(head, inner) ? wrapper->program : head;
}

/* The rule against the way that `failed` was run, if `worked` differs from it in one telling way.
 * `*is_certain` is false where the difference might have been chance. */
static hf_rule rule_between(hf_arena *arena, const hf_shell_command *failed,
                            const hf_shell_command *worked, const char *error, bool *is_certain) {
    hf_strings extras = {0};
    if (!find_extras(arena, &failed->args, &worked->args, &extras) ||
        !hf_equal(failed->cwd, worked->cwd))
        return (hf_rule){0};
    hf_rule rule = {.matcher = hf_json_object(arena)};
    bool is_missing = hf_contains(error, "command not found") || hf_contains(error, ": not found");
    bool is_same = hf_equal(failed->program, worked->program);
    const char *head = failed->program;
    const char *right = NULL;
    *is_certain = is_missing || hf_contains(error, "No module named");
    if (is_same && extras.count == 0 && !failed->wrapper && worked->wrapper &&
        !hf_str_among(hf_str_of(worked->wrapper->program), "sudo doas timeout bash sh env")) {
        const char *wrapper = wrapper_head(arena, worked->wrapper, worked->program);
        hf_json_set_text(rule.matcher, "without_wrappers", wrapper);
        right = hf_format(arena, "%s %s", wrapper, head);
    } else if (is_same && extras.count == 1 && hf_starts(extras.items[0], "--") &&
               !hf_contains(extras.items[0], "force") &&
               !hf_contains(extras.items[0], "no-verify") &&
               !hf_str_among(hf_str_of(extras.items[0]), "--help --version --dry-run --fix")) {
        head = head_of(arena, failed);
        hf_json_set_text(rule.matcher, "without_flags", extras.items[0]);
        right = hf_format(arena, "%s %s", head, extras.items[0]);
    } else if (!is_same && extras.count <= (size_t)is_missing &&
               (hf_programs_are_kin(arena, failed->program, worked->program) ||
                (is_missing && failed->args.count > 0 &&
                 hf_starts(failed->program, worked->program)))) {
        right = extras.count ? head_of(arena, worked) : worked->program;
        *is_certain = true;
    }
    if (!right)
        return (hf_rule){0};
    hf_json_set_text(rule.matcher, "command", head);
    rule.instead = right;
    rule.text = hf_format(arena, "`%s` failed here, and `%s` worked.", head, right);
    return rule;
}

/* A rule that says a command fails is refuted when it works. */
static hf_status retire_refuted(hf_req *req, hf_db *db, const hf_proposal *call) {
    hf_rules rules = hf_rules_for_call(req, db, call);
    for (size_t i = 0; i < rules.count; i++) {
        hf_rule *rule = &rules.items[i];
        if (rule->origin != HF_ORIGIN_TOOL || !hf_equal(rule->how, HOW_FAILURE) ||
            !main_command(call->shell) || !hf_matcher_test(rule->matcher, call).found)
            continue;
        rule->state = HF_RULE_OFF;
        HF_CHECK(hf_rule_save(req, db, rule, HF_ORIGIN_TOOL, "rule.off"));
    }
    return HF_OK;
}

hf_status hf_infer_from_success(hf_req *req, hf_db *db, hf_event *event, hf_strings *notices) {
    hf_arena *arena = &req->arena;
    hf_entries runs = hf_journal_list(
        req, db,
        (hf_entry_filter){
            .session = req->session, .agent = req->agent, .kind = HF_ENTRY_COMMAND, .limit = 2});
    if (runs.count == 0 || runs.items[runs.count - 1].status != 0 ||
        hf_event_is_private(req, event))
        return HF_OK;
    if (hf_rules_exist(req, db))
        HF_CHECK(retire_refuted(req, db, hf_proposal_of_event(req, event)));
    const hf_entry *before = &runs.items[0];
    if (before->status == 0 || hf_journal_latest(req, db, HF_ENTRY_EDIT).id > before->id)
        return HF_OK;
    const hf_entry *now = &runs.items[1];
    const hf_shell_command *failed = main_command(hf_proposal_of_entry(req, before)->shell);
    const hf_shell_command *worked = main_command(hf_proposal_of_entry(req, now)->shell);
    bool is_certain = false;
    hf_rule rule = failed && worked
                       ? rule_between(arena, failed, worked, before->detail, &is_certain)
                       : (hf_rule){0};
    if (!rule.matcher)
        return HF_OK;
    rule.wrong = before->subject;
    rule.right = now->subject;
    rule.how = HOW_FAILURE;
    rule.corrections = 1;
    return hf_infer_count(req, db, rule,
                          is_certain ? 1 : hf_config_int(&req->config, "rules.propose_after"),
                          notices);
}
