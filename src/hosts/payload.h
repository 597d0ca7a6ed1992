/* payload.h: what the hosts' payloads have in common. */
#pragma once

#include "journal/event.h"

typedef struct {
    const char *name;
    hf_event_kind kind;
} hf_event_row;

/* Reads the members that most hosts name as Claude Code does: hook_event_name, session_id, cwd,
 * prompt and so on. `events` ends with a zeroed row. */
void hf_payload_decode(hf_arena *arena, const hf_json *payload, const hf_event_row *events,
                       hf_event *event);

bool hf_event_is_tool(const hf_event *event);

/* What stands between <tag> and </tag>, or NULL. */
const char *hf_tagged_text(hf_arena *arena, const char *text, const char *tag);

/* The last line of a JSON Lines file's last `tail_bytes` that has both texts; NULL if none. */
hf_json *hf_transcript_find(hf_arena *arena, const char *path, size_t tail_bytes,
                            const char *rare_text, const char *other_text);
