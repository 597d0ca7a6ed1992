#include "scan/redact.h"

#include "base/text.h"

const char *hf_redact(hf_arena *arena, const char *text) {
    return text ? hf_text_repair(arena, hf_str_of(text)) : NULL;
}

const char *hf_secret_kind(hf_arena *arena, hf_str text) {
    (void)arena;
    (void)text;
    return NULL;
}
