#include "memory/recall/candidates.h"

#include <math.h>

enum {
    MIN_POSTINGS_A_TERM = 32,
    MAX_COMMON_TERMS = 4, /* That are looked for together. */
    MAX_SHARED_ROWS = 48, /* Taken from each such search. */
    SKIPPED_PER_READ = 3  /* Entries that FTS5 passes over in the time that it returns one. */
};

typedef HF_LIST(int64_t) rowids;

typedef struct {
    const hf_variant *variant;
    size_t store;
    rowids rows;
    bool is_cut;
} postings;

struct hf_candidates {
    hf_query *query;
    hf_db *const *stores;
    int64_t last_seq[HF_STORES];
    HF_LIST(postings) lists;
    hf_candidate *all; /* A heap, once it is complete. */
    size_t count;
    uint32_t *slots; /* A hash table of positions in `all`, from 1. */
    size_t slot_mask;
};

/* A term holds no quotation mark, so between two of them it is only text to FTS5. */
static const char *quoted(hf_arena *arena, hf_str term) {
    return hf_format(arena, "\"%.*s\"", HF_STR_ARG(term));
}

static rowids latest_rows(hf_candidates *found, size_t store, const char *match, int64_t after,
                          size_t limit) {
    rowids list = {0};
    hf_rows *rows = hf_db_query(found->stores[store],
                                "SELECT rowid FROM memory_search WHERE memory_search MATCH ?1 "
                                "AND rowid > ?2 ORDER BY rowid DESC",
                                HF_VALUES(hf_text(match), hf_int(after)));
    while (list.count < limit && hf_rows_next(rows))
        *HF_PUSH(found->query->arena, &list) = hf_rows_int(rows, 0);
    hf_rows_close(rows);
    return list;
}

static size_t read_postings(hf_candidates *found, hf_variant *variant, size_t store, size_t limit) {
    hf_query *query = found->query;
    rowids rows = latest_rows(found, store, quoted(query->arena, variant->term), 0, limit);
    double matches = (double)rows.count;
    if (rows.count == limit) {
        double last = (double)found->last_seq[store];
        matches *= last / fmax(last + 1 - (double)rows.items[rows.count - 1], 1);
    }
    variant->matches += matches;
    if (variant->likeness == 1)
        query->concepts[variant->concept].matches += matches;
    if (rows.count > 0)
        *HF_PUSH(query->arena, &found->lists) =
            (postings){variant, store, rows, rows.count == limit};
    return rows.count;
}

/* What a rare term leaves of its share goes to the terms after it. */
static size_t read_store(hf_candidates *found, size_t store, size_t max_postings) {
    hf_query *query = found->query;
    size_t own_left = 0;
    for (size_t i = 0; i < query->count; i++)
        own_left += query->concepts[i].kind != HF_CONCEPT_FILLER;
    size_t others_left = query->variants.count - query->count;
    size_t read = 0;
    for (size_t i = 0; i < query->variants.count; i++) {
        hf_variant *variant = query->variants.items[i];
        if (query->concepts[variant->concept].kind == HF_CONCEPT_FILLER)
            continue;
        size_t shares = 4 * own_left + others_left;
        size_t share = (max_postings - HF_MIN(read, max_postings)) / HF_MAX(shares, 1);
        bool is_own = variant->likeness == 1;
        read += read_postings(found, variant, store,
                              HF_MAX(is_own ? 4 * share : share, MIN_POSTINGS_A_TERM));
        *(is_own ? &own_left : &others_left) -= 1;
    }
    return read;
}

static hf_candidate *candidate_for(hf_candidates *found, size_t store, int64_t seq) {
    size_t slot = (size_t)(((uint64_t)seq * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
    for (;; slot++) {
        uint32_t *position = &found->slots[slot & found->slot_mask];
        if (!*position) {
            found->all[found->count] = (hf_candidate){.seq = seq, .store = store};
            *position = (uint32_t)++found->count;
        }
        hf_candidate *candidate = &found->all[*position - 1];
        if (candidate->seq == seq && candidate->store == store)
            return candidate;
    }
}

static void credit(hf_candidates *found, const postings *list, const rowids *rows) {
    hf_concept_set concept = HF_CONCEPT_BIT(list->variant->concept);
    double worth = hf_query_worth(found->query, list->variant);
    for (size_t i = 0; i < rows->count; i++) {
        hf_candidate *candidate = candidate_for(found, list->store, rows->items[i]);
        if (!(candidate->concepts & concept))
            candidate->score += worth;
        candidate->concepts |= concept;
    }
}

/* FTS5 walks every list to find what they share, so only the latest rows are searched. */
static void credit_together(hf_candidates *found, const postings *const *lists, size_t count,
                            size_t max_skipped) {
    hf_arena *arena = found->query->arena;
    hf_strings terms = {0};
    double walked = 0;
    for (size_t i = 0; i < count; i++) {
        hf_strings_add(arena, &terms, quoted(arena, lists[i]->variant->term));
        walked += lists[i]->variant->matches;
    }
    size_t store = lists[0]->store;
    double after = (double)found->last_seq[store] * fmax(1 - (double)max_skipped / walked, 0);
    rowids rows = latest_rows(found, store, hf_strings_join(arena, &terms, " AND "), (int64_t)after,
                              MAX_SHARED_ROWS);
    for (size_t i = 0; i < count; i++)
        credit(found, lists[i], &rows);
}

static int by_matches(const void *a, const void *b) {
    double first = (*(const postings *const *)a)->variant->matches;
    double second = (*(const postings *const *)b)->variant->matches;
    return (first > second) - (first < second);
}

/* The rarest two of the terms that were cut, then three of them, and so on. */
static void credit_common_terms(hf_candidates *found, size_t store, size_t max_postings) {
    HF_LIST(const postings *) cut = {0};
    for (size_t i = 0; i < found->lists.count; i++) {
        const postings *list = &found->lists.items[i];
        if (list->is_cut && list->store == store && list->variant->likeness == 1)
            *HF_PUSH(found->query->arena, &cut) = list;
    }
    HF_SORT(&cut, by_matches);
    for (size_t count = 2; count <= HF_MIN(cut.count, MAX_COMMON_TERMS); count++)
        credit_together(found, cut.items, count, max_postings * SKIPPED_PER_READ);
}

static bool is_better(const hf_candidate *a, const hf_candidate *b) {
    return a->score != b->score ? a->score > b->score : a->seq > b->seq;
}

static void swap(hf_candidate *a, hf_candidate *b) {
    hf_candidate kept = *a;
    *a = *b;
    *b = kept;
}

static void sift_down(hf_candidates *heap, size_t at) {
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        if (child + 1 < heap->count && is_better(&heap->all[child + 1], &heap->all[child]))
            child++;
        if (!is_better(&heap->all[child], &heap->all[at]))
            return;
        swap(&heap->all[child], &heap->all[at]);
    }
}

hf_candidates *hf_candidates_find(hf_query *query, hf_db *const *stores, size_t max_postings) {
    hf_candidates *found = HF_NEW(query->arena, hf_candidates, 1);
    *found = (hf_candidates){.query = query, .stores = stores};
    size_t most = (size_t)HF_STORES * MAX_COMMON_TERMS * MAX_SHARED_ROWS;
    for (size_t store = 0; store < HF_STORES; store++) {
        if (stores[store])
            found->last_seq[store] = hf_db_int(stores[store], "SELECT max(seq) FROM memory", NULL);
        query->documents += (double)found->last_seq[store];
        if (found->last_seq[store] > 0)
            most += read_store(found, store, max_postings);
    }
    for (found->slot_mask = 1; found->slot_mask < most + most / 2;)
        found->slot_mask = found->slot_mask * 2 + 1;
    found->slots = HF_NEW(query->arena, uint32_t, found->slot_mask + 1);
    found->all = HF_NEW(query->arena, hf_candidate, most);
    for (size_t i = 0; i < found->lists.count; i++)
        credit(found, &found->lists.items[i], &found->lists.items[i].rows);
    for (size_t store = 0; store < HF_STORES; store++)
        credit_common_terms(found, store, max_postings);
    for (size_t at = found->count / 2; at-- > 0;)
        sift_down(found, at);
    return found;
}

const hf_candidate *hf_candidates_next(hf_candidates *candidates) {
    if (candidates->count == 0)
        return NULL;
    swap(&candidates->all[0], &candidates->all[--candidates->count]);
    sift_down(candidates, 0);
    return &candidates->all[candidates->count];
}
