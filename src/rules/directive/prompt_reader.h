/* prompt_reader.h: what sentences.c and directive.c share. */
#pragma once

#include "rules/directive/clause.h"
#include "rules/directive/directive.h"

typedef struct {
    const char *text;
    hf_words words;
    HF_LIST(hf_clause) clauses;
    hf_roles marks; /* From clauses that hold nothing else, and from a heading above it. */
    bool is_void;   /* A question, or under a heading that makes it someone else's. */
    bool sets_task;
} sentence;

typedef struct {
    hf_arena *arena;
    hf_vocabulary vocabulary;
    HF_LIST(sentence) sentences;
    hf_things topic;
    size_t now; /* The sentence being read. */
    hf_directives found;
} reader;

/* Fills `r->sentences`, with each one's clauses and marks. */
void hf_sentences_read(reader *r, const hf_strings *texts);
