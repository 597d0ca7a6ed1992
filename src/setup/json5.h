/* json5.h: settings with comments, bare keys, single quotes and trailing commas. They are read with
 * the JavaScript grammar, and changed in their own text. */
#pragma once

#include "base/json.h"

/* NULL, with the cause and line in `err`, unless `text` is one object. */
hf_json *hf_json5_parse(hf_arena *arena, hf_str text, hf_err *err);

/* `text` with its comments turned to spaces, for formats that allow nothing else. */
hf_str hf_json5_without_comments(hf_arena *arena, hf_str text);

/* As hf_json_splice(), for a text that hf_json5_parse() accepts. */
const char *hf_json5_splice(hf_arena *arena, hf_str text, hf_json *wanted);
