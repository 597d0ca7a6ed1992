/* event_json.h: an event as JSON, for the spool. */
#pragma once

#include "journal/event.h"

/* Text is redacted and long text cut. The host's raw arguments are left out. */
hf_json *hf_event_to_json(hf_arena *arena, const hf_event *event);

/* Anything that is not such a record gives HF_EVENT_UNKNOWN. */
hf_event hf_event_from_json(hf_arena *arena, const hf_json *record);
