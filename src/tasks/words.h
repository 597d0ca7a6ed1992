/* words.h: the vocabulary of packs/tasks/file.txt, and the form in which words are compared. */
#pragma once

#include "base/map.h"
#include "tasks/task.h"

/* The classes of a phrase. Below these, each status and each priority has a bit. */
enum {
    HF_WORD_STATUS = 0x3F,
    HF_WORD_PRIORITY = 0xF << 6,
    HF_WORD_LOOSE = 1 << 10,
    HF_WORD_FIELD_ONLY = 1 << 11,
    HF_WORD_YES = 1 << 12,
    HF_WORD_NO = 1 << 13,
    HF_WORD_FILLER = 1 << 14,
    HF_WORD_MONTH = 1 << 15,
    HF_WORD_TOPIC = 1 << 16,
    HF_WORD_NOTES = 1 << 17,
    HF_WORD_LEGEND = 1 << 18,
    HF_WORD_TASK_FIELD = 1 << 19,
    HF_WORD_TITLE_FIELD = 1 << 20,
    HF_WORD_STATUS_FIELD = 1 << 21,
    HF_WORD_ID_FIELD = 1 << 22,
    HF_WORD_PRIORITY_FIELD = 1 << 23,
    HF_WORD_DUE_FIELD = 1 << 24,
    HF_WORD_AFTER_FIELD = 1 << 25,
    HF_WORD_OTHER_FIELD = 1 << 26,
    HF_WORD_NOT_ID = 1 << 27,
    HF_WORD_STOP = 1 << 28,
    HF_WORD_VERB = 1 << 29,
};

typedef struct {
    hf_arena *arena;
    hf_map classes;
    hf_map synonyms;                    /* From a verb to the hf_str that stands for it. */
    hf_str boxes[HF_TASK_STATUS_COUNT]; /* How a status is written where a file has no example. */
    hf_str symbols[HF_TASK_STATUS_COUNT];
} hf_task_words;

hf_task_words *hf_task_words_load(hf_arena *arena);

/* The classes of `phrase`, which is spelled exactly as in the pack. */
unsigned hf_words_exact(const hf_task_words *words, hf_str phrase);

/* The classes of `text`, whatever its case and punctuation. */
unsigned hf_words_classify(const hf_task_words *words, hf_str text);

bool hf_words_open_with_verb(const hf_task_words *words, hf_str text);

hf_task_status hf_words_status(unsigned classes); /* `classes` must hold a status. */
hf_priority hf_words_priority(unsigned classes);

/* Folded words with one space between them; no punctuation and no symbols. */
hf_str hf_words_normalise(hf_arena *arena, hf_str text);

/* The emoji or ":shortcode:" that `text` starts with, with its modifiers; else empty. */
hf_str hf_symbol_at_start(hf_str text);
hf_str hf_symbol_at_end(hf_str text);
hf_str hf_symbol_bare(hf_str symbol); /* Without its modifiers. */

/* Takes the next "name: value" line off a pack. */
bool hf_pack_next(hf_str *rest, hf_str *name, hf_str *value);
