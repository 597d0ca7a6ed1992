/* likeness.h: whether two titles name the same work. */
#pragma once

#include "tasks/words.h"

/* The words of a title that tell it from others, without their endings, in order. */
typedef HF_LIST(hf_str) hf_gist;

hf_gist hf_gist_of(const hf_task_words *words, const char *title);

/* From 0 to 1, but 0 unless one is a small rewording of the other. */
double hf_gist_rewording(const hf_gist *a, const hf_gist *b);

/* Stricter: the same words in the same order, but for an "add" or "fix" that only one starts with.
 */
bool hf_gist_same(const hf_gist *a, const hf_gist *b);
