/* score.h: how well a document answers a query. Pure. */
#pragma once

#include "memory/memory.h"
#include "memory/recall/query.h"

typedef enum {
    HF_FOUND_MEMORY,
    HF_FOUND_SESSION,
    HF_FOUND_PROMPT
} hf_found_in;

/* The parts of a score, which add up to it. */
typedef enum {
    HF_SCORE_WORDS,   /* BM25 over the concepts. */
    HF_SCORE_PHRASE,  /* They stand together, as in the query. */
    HF_SCORE_THREAD,  /* Its neighbours hold the concepts that it lacks. */
    HF_SCORE_LABEL,   /* It opens with one: "Billing: ...". */
    HF_SCORE_TIME,    /* It is from the time that the query names, or says when. */
    HF_SCORE_GRAPH,   /* It is about code or an entity next to what the query names. */
    HF_SCORE_PRIOR,   /* It is confirmed or pinned, and states more than it asks. */
    HF_SCORE_MEANING, /* The embedding command places it near the query. */
    HF_SCORE_PARTS
} hf_score_part;

typedef struct hf_document {
    hf_memory memory; /* A summary or prompt has only text, origin, session and a start. */
    hf_found_in found_in;
    hf_str terms;
    struct hf_document *previous; /* In its thread, where known. */
    struct hf_document *next;
    double closeness; /* In the graph, from 0 to 1. */
    double nearness;  /* In meaning, from 0 to 1. */

    /* Set by hf_score_documents(): */
    double *worth; /* For each concept. */
    const hf_variant **found;
    hf_concept_set in_phrase;
    size_t length;
    double parts[HF_SCORE_PARTS];
    double score;
} hf_document;

typedef HF_LIST(hf_document *) hf_documents;

/* Scores `documents`, drops those that have nothing to do with the query, and sorts the rest. */
void hf_score_documents(const hf_query *query, hf_documents *documents);

/* Best first; of two equal ones the later. */
void hf_documents_sort(hf_documents *documents);

const char *hf_score_part_name(hf_score_part part);
