/* redact.h: keeping secrets out of everything that is stored. */
#pragma once

#include "base/str.h"

/* A copy in valid UTF-8 without `<private>` spans, each secret replaced by "[redacted]". Redacting
 * twice changes nothing. NULL gives NULL. Linear in the text, and cheap where it has no secret. */
const char *hf_redact(hf_arena *arena, const char *text);

/* What the first unmistakable secret in `text` is ("AWS access key"), or NULL. It is stricter than
 * hf_redact(), because a guard stops calls on its word: placeholders and references pass. */
const char *hf_secret_kind(hf_arena *arena, hf_str text);
