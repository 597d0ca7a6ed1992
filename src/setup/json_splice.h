/* json_splice.h: writing a changed JSON document so that all else keeps its bytes. */
#pragma once

#include "base/json.h"

/* `text`, which is valid JSON, changed to say `wanted`. What is new follows the indentation and
 * line ends around it. Removing what was added gives the old text back. */
const char *hf_json_splice(hf_arena *arena, hf_str text, hf_json *wanted);
