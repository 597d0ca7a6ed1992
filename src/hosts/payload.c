#include "hosts/payload.h"

#include "base/file.h"
#include "base/path.h"
#include "hosts/answer.h"

static hf_start start_of(const char *source) {
    static const char *const sources[] = {
        [HF_START_NEW] = "startup", [HF_START_CLEAR] = "clear",     [HF_START_RESUME] = "resume",
        [HF_START_FORK] = "fork",   [HF_START_COMPACT] = "compact",
    };
    for (size_t i = 0; i < HF_COUNT(sources); i++)
        if (hf_equal(source, sources[i]))
            return (hf_start)i;
    return HF_START_NEW;
}

void hf_payload_decode(hf_arena *arena, const hf_json *payload, const hf_event_row *events,
                       hf_event *event) {
    event->name = hf_json_text(payload, "hook_event_name");
    for (const hf_event_row *row = events; row->name; row++)
        if (hf_equal(event->name, row->name))
            event->kind = row->kind;
    event->session = hf_or(hf_json_text(payload, "session_id"), "unknown");
    event->agent = hf_or(hf_json_text(payload, "agent_id"), "");
    event->agent_type = hf_json_text(payload, "agent_type");
    event->cwd = hf_path_join(arena, event->cwd, hf_or(hf_json_text(payload, "cwd"), "."));
    event->transcript = hf_or(hf_json_text(payload, "transcript_path"), NULL);
    event->start = start_of(hf_json_text(payload, "source"));
    event->cause = hf_or(hf_json_text(payload, "trigger"), hf_json_text(payload, "reason"));
    if (event->kind == HF_EVENT_PROMPT) {
        event->text = hf_or(hf_json_text(payload, "prompt"), "");
        event->is_notification = hf_starts(event->text, HF_SEND_BACK_PREFIX);
    } else if (event->kind == HF_EVENT_STOP || event->kind == HF_EVENT_SUBAGENT_STOP) {
        event->text = hf_or(hf_json_text(payload, "last_assistant_message"), "");
        event->is_repeat = hf_json_bool(payload, "stop_hook_active");
    } else if (hf_event_is_tool(event)) {
        event->tool.name = hf_or(hf_json_text(payload, "tool_name"), "");
        event->tool.call_id = hf_json_text(payload, "tool_use_id");
        event->tool.input = hf_json_get(payload, "tool_input");
    }
}

bool hf_event_is_tool(const hf_event *event) {
    return event->kind == HF_EVENT_PRE_TOOL || event->kind == HF_EVENT_POST_TOOL;
}

const char *hf_tagged_text(hf_arena *arena, const char *text, const char *tag) {
    const char *opening = hf_format(arena, "<%s>", tag);
    size_t start = hf_str_find(hf_str_of(text), opening);
    if (start == HF_NOT_FOUND)
        return NULL;
    hf_str rest = hf_str_of(text + start + hf_str_of(opening).len);
    return hf_str_copy(arena,
                       hf_str_slice(rest, 0, hf_str_find(rest, hf_format(arena, "</%s>", tag))));
}

hf_json *hf_transcript_find(hf_arena *arena, const char *path, size_t tail_bytes,
                            const char *rare_text, const char *other_text) {
    hf_str rest = path ? hf_file_read_tail(arena, path, tail_bytes) : hf_str_of(NULL);
    hf_str found = {0};
    for (hf_str line; hf_str_next_line(&rest, &line);)
        if (hf_str_find(line, rare_text) != HF_NOT_FOUND &&
            hf_str_find(line, other_text) != HF_NOT_FOUND)
            found = line;
    hf_err ignored;
    return found.len > 0 ? hf_json_parse(arena, found, &ignored) : NULL;
}
