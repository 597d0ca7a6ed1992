#include "memory/recall/score.h"

#include <math.h>
#include <string.h>

enum {
    MAX_LABEL_BYTES = 32,
    PHRASE_GAP = 2
};

/* BM25's k1 and b. Both are low, since memories are short. */
static const double SATURATION = 0.6;
static const double LENGTH_EFFECT = 0.3;

/* The share of a concept's worth that a document gets from others in its thread. */
static const double FROM_QUESTION = 0.9;
static const double FROM_PREVIOUS = 0.5;
static const double FROM_NEXT = 0.4;
static const double FROM_SECOND = 0.4;
static const double FROM_THREAD = 0.2;

/* Shares of the document's own score. */
static const double PHRASE_SHARE = 0.15;
static const double LABEL_GAIN = 0.6;
static const double PERIOD_GAIN = 0.8;
static const double WHEN_GAIN = 0.4;
static const double TRUST_GAIN = 0.05;
static const double QUESTION_LOSS = 0.15;

/* Shares of a rare word's worth, which need no word in common. */
static const double PERIOD_WORTH = 0.3;
static const double GRAPH_WORTH = 0.8;

static const double MEANING_SHARE = 0.9;

const char *hf_score_part_name(hf_score_part part) {
    static const char NAMES[HF_SCORE_PARTS][8] = {"words", "phrase", "thread", "label",
                                                  "time",  "graph",  "prior",  "meaning"};
    return NAMES[part];
}

static void note_found(const hf_query *query, hf_document *document, size_t concept,
                       const hf_variant *variant) {
    const hf_variant *known = document->found[concept];
    if (!known || hf_query_worth(query, variant) > hf_query_worth(query, known))
        document->found[concept] = variant;
}

/* Leaves in `worth` how often each concept occurs. */
static void count_concepts(const hf_query *query, hf_document *document) {
    document->worth = HF_NEW(query->arena, double, query->count);
    document->found = HF_NEW(query->arena, const hf_variant *, query->count);
    document->length = 0;
    size_t last = HF_NOT_FOUND;
    size_t last_at = 0;
    for (hf_str rest = document->terms, term; hf_str_next(&rest, ' ', &term);) {
        const hf_variant *variant = hf_map_get(&query->variant_of, term);
        document->length += !hf_term_is_filler(term);
        if (!variant)
            continue;
        note_found(query, document, variant->concept, variant);
        document->worth[variant->concept]++;
        if (query->concepts[variant->concept].kind != HF_CONCEPT_WORD)
            continue;
        if (last != HF_NOT_FOUND && document->length - last_at <= PHRASE_GAP &&
            (query->concepts[last].followers & HF_CONCEPT_BIT(variant->concept) ||
             query->concepts[variant->concept].followers & HF_CONCEPT_BIT(last)))
            document->in_phrase |= HF_CONCEPT_BIT(last) | HF_CONCEPT_BIT(variant->concept);
        last = variant->concept;
        last_at = document->length;
    }
}

/* "rollback" is as good as "roll" and "back". */
static void credit_parts(const hf_query *query, hf_document *document) {
    for (size_t i = 0; i < query->count; i++) {
        if (!document->found[i] || !query->concepts[i].parts)
            continue;
        for (size_t part = 0; part < query->count; part++) {
            if (!(query->concepts[i].parts & HF_CONCEPT_BIT(part)) || document->found[part])
                continue;
            hf_variant *implied = HF_NEW(query->arena, hf_variant, 1);
            *implied = *document->found[i];
            implied->concept = part;
            document->found[part] = implied;
            document->worth[part] = 1;
        }
    }
}

static void weigh_words(const hf_query *query, hf_document *document, double mean_length) {
    double relative_length = (double)document->length / mean_length;
    double damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relative_length);
    for (size_t i = 0; i < query->count; i++) {
        if (!document->found[i])
            continue;
        double count = document->worth[i];
        document->worth[i] = hf_query_worth(query, document->found[i]) * count * (SATURATION + 1) /
                             (count + damping);
        document->parts[HF_SCORE_WORDS] += document->worth[i];
        if (document->in_phrase & HF_CONCEPT_BIT(i))
            document->parts[HF_SCORE_PHRASE] += PHRASE_SHARE * document->worth[i];
    }
}

static bool holds_question(const hf_document *document) {
    return hf_contains(document->memory.text, "?") || hf_contains(document->memory.text, "？");
}

static double worth_in(const hf_document *document, size_t concept) {
    return document ? document->worth[concept] : 0;
}

/* `in_thread` is the best worth of each concept anywhere in the document's thread. */
static double worth_nearby(const hf_query *query, const hf_document *document,
                           const double *in_thread) {
    const hf_document *previous = document->previous;
    const hf_document *next = document->next;
    double from_previous = previous && holds_question(previous) ? FROM_QUESTION : FROM_PREVIOUS;
    double gain = 0;
    for (size_t i = 0; i < query->count; i++) {
        double second = fmax(worth_in(previous ? previous->previous : NULL, i),
                             worth_in(next ? next->next : NULL, i));
        double best = fmax(from_previous * worth_in(previous, i), FROM_NEXT * worth_in(next, i));
        best = fmax(best, fmax(FROM_SECOND * second, FROM_THREAD * in_thread[i]));
        gain += fmax(best - document->worth[i], 0);
    }
    return gain;
}

static void weigh_threads(const hf_query *query, const hf_documents *documents) {
    hf_map threads = {0};
    for (size_t i = 0; i < documents->count; i++) {
        const hf_document *document = documents->items[i];
        if (!document->memory.thread)
            continue;
        void **entry = hf_map_entry(query->arena, &threads, hf_str_of(document->memory.thread));
        double *best = *entry ? *entry : HF_NEW(query->arena, double, query->count);
        for (size_t j = 0; j < query->count; j++)
            best[j] = fmax(best[j], document->worth[j]);
        *entry = best;
    }
    for (size_t i = 0; i < documents->count; i++) {
        hf_document *document = documents->items[i];
        if (document->memory.thread)
            document->parts[HF_SCORE_THREAD] = worth_nearby(
                query, document, hf_map_get(&threads, hf_str_of(document->memory.thread)));
    }
}

static bool has_label_from(const hf_query *query, const hf_document *document) {
    hf_str start = hf_str_slice(hf_str_of(document->memory.text), 0, MAX_LABEL_BYTES);
    size_t end = hf_str_find(start, ": ");
    if (end == HF_NOT_FOUND)
        return false;
    hf_terms label = hf_terms_of(query->lexicon, query->arena, hf_str_slice(start, 0, end));
    for (size_t i = 0; i < label.count; i++) {
        const hf_variant *variant = hf_map_get(&query->variant_of, label.items[i].text);
        if (!variant || variant->likeness < 1)
            return false;
    }
    return label.count > 0;
}

static bool says_when(const hf_query *query, const hf_document *document) {
    for (hf_str rest = document->terms, term; hf_str_next(&rest, ' ', &term);) {
        int64_t year;
        if (hf_lexicon_is_time_word(query->lexicon, term) ||
            (hf_str_to_int(term, &year) && year > 1900 && year < 2100))
            return true;
    }
    return false;
}

static double sum_of(const hf_document *document) {
    double sum = 0;
    for (size_t part = 0; part < HF_SCORE_PARTS; part++)
        sum += document->parts[part];
    return sum;
}

static void weigh_circumstances(const hf_query *query, hf_document *document) {
    const hf_memory *memory = &document->memory;
    double *parts = document->parts;
    double rare_word = hf_query_rarity(query, 1);
    double in_period = hf_period_closeness(&query->period, memory->valid_from_ms);
    parts[HF_SCORE_GRAPH] = GRAPH_WORTH * rare_word * document->closeness;
    parts[HF_SCORE_TIME] = in_period * (PERIOD_WORTH * rare_word + PERIOD_GAIN * sum_of(document));
    if (query->asks_when && says_when(query, document))
        parts[HF_SCORE_TIME] += WHEN_GAIN * sum_of(document);
    if (has_label_from(query, document))
        parts[HF_SCORE_LABEL] = LABEL_GAIN * sum_of(document);
    double prior = TRUST_GAIN * (memory->confirmed + memory->pinned);
    if (hf_ends(memory->text, "?"))
        prior -= QUESTION_LOSS;
    parts[HF_SCORE_PRIOR] = prior * sum_of(document);
    document->score = sum_of(document);
}

/* The nearest in meaning gains nearly what the best match by words has, which still beats it. */
static void weigh_meaning(const hf_documents *documents) {
    double best = 0;
    for (size_t i = 0; i < documents->count; i++)
        best = fmax(best, documents->items[i]->score);
    for (size_t i = 0; i < documents->count; i++) {
        hf_document *document = documents->items[i];
        document->parts[HF_SCORE_MEANING] =
            MEANING_SHARE * (best > 0 ? best : 1) * document->nearness;
        document->score = sum_of(document);
    }
}

static int by_score(const void *a, const void *b) {
    const hf_document *first = *(const hf_document *const *)a;
    const hf_document *second = *(const hf_document *const *)b;
    if (first->score != second->score)
        return first->score > second->score ? -1 : 1;
    if (first->memory.valid_from_ms != second->memory.valid_from_ms)
        return first->memory.valid_from_ms > second->memory.valid_from_ms ? -1 : 1;
    return (first->memory.seq < second->memory.seq) - (first->memory.seq > second->memory.seq);
}

void hf_documents_sort(hf_documents *documents) {
    HF_SORT(documents, by_score);
}

void hf_score_documents(const hf_query *query, hf_documents *documents) {
    double total_length = 1;
    for (size_t i = 0; i < documents->count; i++) {
        count_concepts(query, documents->items[i]);
        credit_parts(query, documents->items[i]);
        total_length += (double)documents->items[i]->length;
    }
    for (size_t i = 0; i < documents->count; i++)
        weigh_words(query, documents->items[i], total_length / (double)documents->count);
    weigh_threads(query, documents);
    for (size_t i = 0; i < documents->count; i++)
        weigh_circumstances(query, documents->items[i]);
    weigh_meaning(documents);
    hf_documents_sort(documents);
    while (documents->count > 0 && documents->items[documents->count - 1]->score <= 0)
        documents->count--;
}
