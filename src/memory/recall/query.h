/* query.h: a query as concepts, each with the terms that can stand for it. Pure. */
#pragma once

#include "base/map.h"
#include "memory/recall/period.h"
#include "memory/recall/terms.h"

enum {
    HF_MAX_CONCEPTS = 64
};

typedef uint64_t hf_concept_set;
#define HF_CONCEPT_BIT(index) ((hf_concept_set)1 << (index))

typedef enum {
    HF_CONCEPT_WORD,
    HF_CONCEPT_JOINED, /* Other concepts written as one word: finding it finds them all. */
    HF_CONCEPT_FILLER, /* A function word: it only breaks ties. */
} hf_concept_kind;

typedef struct {
    hf_term term;
    hf_concept_kind kind;
    double weight;
    hf_concept_set parts;
    hf_concept_set followers; /* Those that come right after it somewhere in the query. */
    uint64_t sentences;       /* A bit for each sentence that holds it. */
    double matches;           /* How many documents hold its own term; may be an estimate. */
} hf_concept;

typedef struct {
    hf_str term;
    size_t concept;
    double likeness; /* 1 for the concept's own term. */
    double matches;
} hf_variant;

typedef struct {
    hf_arena *arena;
    hf_lexicon *lexicon;
    hf_terms terms;
    hf_concept concepts[HF_MAX_CONCEPTS];
    size_t count;
    HF_LIST(hf_variant *) variants; /* The concepts' own terms come first. */
    hf_map variant_of;              /* By term. */
    hf_period period;
    bool asks_when;
    double documents; /* How many are searched. */
} hf_query;

/* Of a text with more than `max_concepts` words it keeps the longest, as likeliest to be rare. */
hf_query *hf_query_parse(hf_lexicon *lexicon, hf_arena *arena, hf_str text, size_t max_concepts);

/* Lets "roll back" find "rollback", and "db" find "database", up to `max_variants` in all. */
void hf_query_widen(hf_query *query, size_t max_variants);

/* Does nothing if another concept has the term already. */
void hf_query_add_variant(hf_query *query, size_t concept, hf_str term, double likeness);

/* Adds a word that the query did not have, if there is room. */
void hf_query_add_word(hf_query *query, hf_str word, double weight);

/* The inverse document frequency of a term that `matches` documents hold. */
double hf_query_rarity(const hf_query *query, double matches);

/* What finding the variant is worth. A stand-in never counts as rarer than the word itself. */
double hf_query_worth(const hf_query *query, const hf_variant *variant);
