/* claude_code.c: Claude Code's events and answers. Its tools are in claude_code_tools.c. */
#include "hosts/answer.h"
#include "hosts/claude_code_tools.h"
#include "hosts/claude_code_transcript.h"
#include "hosts/host.h"
#include "hosts/payload.h"

#include <stdlib.h>

static const hf_event_row EVENTS[] = {
    {"PreToolUse", HF_EVENT_PRE_TOOL},          {"PostToolUse", HF_EVENT_POST_TOOL},
    {"PostToolUseFailure", HF_EVENT_POST_TOOL}, {"UserPromptSubmit", HF_EVENT_PROMPT},
    {"SessionStart", HF_EVENT_SESSION_START},   {"SubagentStart", HF_EVENT_SUBAGENT_START},
    {"SubagentStop", HF_EVENT_SUBAGENT_STOP},   {"PreCompact", HF_EVENT_PRE_COMPACT},
    {"PostCompact", HF_EVENT_POST_COMPACT},     {"Stop", HF_EVENT_STOP},
    {"SessionEnd", HF_EVENT_SESSION_END},       {0},
};

static void decode_prompt(hf_arena *arena, hf_event *event) {
    event->is_notification =
        hf_str_starts(hf_str_trim(hf_str_of(event->text)), "<task-notification>");
    if (event->is_notification && hf_tagged_text(arena, event->text, "status")) {
        event->ended_job = hf_tagged_text(arena, event->text, "task-id");
        event->job_result = hf_or(hf_tagged_text(arena, event->text, "result"),
                                  hf_tagged_text(arena, event->text, "summary"));
    }
}

static void decode_stop(hf_arena *arena, const hf_json *payload, hf_event *event) {
    const hf_json *jobs = hf_json_get(payload, "background_tasks");
    event->lists_jobs = jobs != NULL;
    for (size_t i = 0; i < hf_json_count(jobs); i++) {
        const char *id = hf_json_text(hf_json_at(jobs, i), "id");
        event->lists_jobs &= id != NULL;
        if (id)
            hf_strings_add(arena, &event->running_jobs, id);
    }
    /* The summariser of a compaction reports as a subagent without a type. */
    if (event->kind == HF_EVENT_SUBAGENT_STOP && hf_equal(event->agent_type, ""))
        event->kind = HF_EVENT_UNKNOWN;
}

static void decode_compaction(hf_arena *arena, const hf_json *payload, hf_event *event) {
    event->text = hf_or(hf_json_text(payload, "compact_summary"), "");
    if (hf_empty(event->agent))
        hf_claude_code_count_tokens(arena, event);
}

static void decode_batch(hf_arena *arena, const hf_json *payload, hf_event *event) {
    hf_json *rejected = hf_claude_code_find_rejection(arena, payload, event);
    if (!rejected)
        return;
    event->kind = HF_EVENT_POST_TOOL;
    hf_claude_code_decode_tool(arena, rejected, event);
}

static void decode(hf_arena *arena, hf_json *payload, hf_event *event) {
    /* Copilot CLI and Cursor also run the hooks in Claude Code's settings, and have their own. */
    if (hf_json_get(payload, "cursor_version") ||
        (hf_json_get(payload, "timestamp") && !hf_empty(getenv("COPILOT_CLI"))))
        return;
    hf_payload_decode(arena, payload, EVENTS, event);
    event->unattended = hf_equal(hf_json_text(payload, "permission_mode"), "dontAsk") ||
                        hf_equal(getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk-cli");
    if (event->kind == HF_EVENT_PROMPT)
        decode_prompt(arena, event);
    else if (event->kind == HF_EVENT_STOP || event->kind == HF_EVENT_SUBAGENT_STOP)
        decode_stop(arena, payload, event);
    else if (event->kind == HF_EVENT_POST_COMPACT)
        decode_compaction(arena, payload, event);
    else if (event->kind == HF_EVENT_SESSION_START && event->start == HF_START_FORK)
        event->forked_from = hf_claude_code_fork_parent(arena, event);
    else if (event->kind == HF_EVENT_PRE_TOOL || event->kind == HF_EVENT_POST_TOOL)
        hf_claude_code_decode_tool(arena, payload, event);
    else if (hf_equal(event->name, "PostToolBatch"))
        decode_batch(arena, payload, event);
}

static void encode_for_agent(const hf_hook *hook, hf_json *answer) {
    const char *context = hf_answer_context(hook);
    bool stops = hook->event->kind == HF_EVENT_PRE_TOOL && hook->answer.verdict >= HF_VERDICT_ASK;
    if (!stops && hf_empty(context))
        return;
    hf_json *specific = hf_json_set_object(answer, "hookSpecificOutput");
    hf_json_set_text(specific, "hookEventName", hook->event->name);
    if (stops) {
        hf_json_set_text(specific, "permissionDecision", hf_verdict_name(hook->answer.verdict));
        hf_json_set_text(specific, "permissionDecisionReason",
                         hf_answer_reasons(hook, HF_VERDICT_ASK, HF_VERDICT_DENY));
    }
    if (!hf_empty(context))
        hf_json_set_text(specific, "additionalContext", context);
}

static const char *encode(const hf_hook *hook) {
    hf_arena *arena = &hook->req->arena;
    hf_event_kind kind = hook->event->kind;
    hf_json *answer = hf_json_object(arena);
    if (hf_event_takes_context(kind)) {
        encode_for_agent(hook, answer);
    } else if (hook->answer.verdict == HF_VERDICT_DENY) {
        hf_json_set_text(answer, "decision", "block");
        hf_json_set_text(answer, "reason",
                         hf_answer_reasons(hook, HF_VERDICT_DENY, HF_VERDICT_DENY));
    } else if (kind == HF_EVENT_PRE_COMPACT) {
        /* Only plain text reaches the summariser. */
        return hf_buf_text(&hook->answer.context);
    }
    hf_answer_set(answer, "systemMessage", hf_buf_text(&hook->answer.notice));
    return hf_answer_dump(hook, answer);
}

const hf_host hf_claude_code = {
    .name = "claude-code",
    .max_context_chars = 10000,
    .decode = decode,
    .encode = encode,
};
