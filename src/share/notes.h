/* notes.h: cutting a Markdown file of notes into statements. Pure. */
#pragma once

#include "base/str.h"

/* A paragraph, or a list item with all that is indented under it, and the code that follows. */
typedef struct {
    const char *text;
    const char *heading; /* The nearest above it, other than the title; may be NULL. */
    const char *lead;    /* For a list item, the line ending in ':' before the list; or NULL. */
} hf_note;

typedef struct {
    hf_str front_matter;
    const char *body; /* The rest, without comments. */
    HF_LIST(hf_note) notes;
} hf_notes;

/* Headings, rules and comments give no note. One past 4,000 bytes is cut between lines. */
hf_notes hf_notes_read(hf_arena *arena, hf_str markdown);

/* The value of a one-line `key: value` in the front matter, at any depth; or NULL. */
const char *hf_notes_field(hf_arena *arena, const hf_notes *notes, const char *key);

/* The note so that it stands alone: after its lead, and after `context` (may be NULL). */
const char *hf_note_statement(hf_arena *arena, const hf_note *note, const char *context);

/* The kind of memory that stands under such a heading, or NULL. */
const char *hf_heading_kind(const char *heading);
