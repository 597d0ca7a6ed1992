/* eraser.h: taking known passages out of other text, however it has cased, wrapped, escaped or
 * clipped them. Pure. */
#pragma once

#include "base/map.h"

#define HF_ERASED "(purged)"

/* Start one with `{.arena = arena}`. */
typedef struct {
    hf_arena *arena;
    hf_map places; /* Each word of a passage, to where it occurs. */
} hf_eraser;

/* A passage of one short, plain word is left out: it would be found everywhere. */
void hf_eraser_add(hf_eraser *eraser, hf_str passage);

/* Adds the words of `text` that look like codes or passwords, each as a passage. */
void hf_eraser_add_codes(hf_eraser *eraser, hf_str text);

/* `text` with HF_ERASED for each passage, for a start of one that ends in "…", and for any long
 * stretch of one. Quotes, escapes and line ends stay, so JSON is still valid. NULL if there is
 * nothing to erase. */
const char *hf_erase(const hf_eraser *eraser, hf_arena *arena, hf_str text);
