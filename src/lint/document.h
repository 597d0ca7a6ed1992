/* document.h: an instruction file, cut into blocks and sentences that know their lines. Pure. */
#pragma once

#include "base/str.h"

typedef enum {
    HF_PASSAGE_HEADING,
    HF_PASSAGE_PARAGRAPH,
    HF_PASSAGE_ITEM,
    HF_PASSAGE_ROW,
    HF_PASSAGE_SHELL, /* A fenced block of commands. */
    HF_PASSAGE_CODE,  /* Any other fenced block, or a quotation. */
} hf_passage_kind;

typedef struct {
    hf_passage_kind kind;
    int line;
    const char *text;    /* With its line breaks; without markers, emphasis and comments. */
    const char *heading; /* The one above it, or "". */
    const char *lead;    /* The line that introduces its list or code, or "". */
    bool is_nested;      /* An item of an inner list. */
} hf_passage;

typedef struct {
    const char *text;
    const char *body; /* Without a leading label such as "Testing:". */
    int line;
    size_t passage; /* Its index. */
} hf_statement;

typedef struct {
    const char *path; /* Absolute. */
    const char *name; /* As reported: relative to the project if it is inside. */
    hf_str content;
    unsigned hosts;   /* A bit for each host that loads it. */
    bool is_scoped;   /* Loaded only for some folders or files. */
    bool is_external; /* Outside the project, so the paths in it are not ours. */
    int lines;
    HF_LIST(hf_passage) passages;
    HF_LIST(hf_statement) statements; /* Of paragraphs and items. */
    HF_LIST(int) muted_lines;
} hf_document;

/* Fills in `lines` and the lists from `content`. */
void hf_document_parse(hf_arena *arena, hf_document *document);

/* The line of `at`, which points into the passage's text. */
int hf_passage_line(const hf_passage *passage, const char *at);

/* Takes the next `inline code` off `*rest`. */
bool hf_next_code_span(hf_str *rest, hf_str *span);

/* The text between the "---" lines that open a file, or nothing. */
hf_str hf_front_matter(hf_str content);
