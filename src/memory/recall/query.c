#include "memory/recall/query.h"

#include "base/text.h"

#include <math.h>

enum {
    MAX_QUERY_BYTES = 4000,
    MAX_COUNTED_LENGTH = 16
};

static const double FILLER_WEIGHT = 0.1;
static const double JOINED_WEIGHT = 0.6;
static const double PART_WEIGHT = 0.7;
static const double PAIR_WEIGHT = 0.7;
static const double REQUEST_WEIGHT = 0.6;
static const double SYNONYM_LIKENESS = 0.6;

void hf_query_add_variant(hf_query *query, size_t concept, hf_str term, double likeness) {
    void **entry = hf_map_entry(query->arena, &query->variant_of, term);
    if (*entry)
        return;
    hf_variant *variant = HF_NEW(query->arena, hf_variant, 1);
    *variant = (hf_variant){.term = term, .concept = concept, .likeness = likeness};
    *entry = variant;
    *HF_PUSH(query->arena, &query->variants) = variant;
}

static size_t find_concept(const hf_query *query, hf_str term) {
    const hf_variant *variant = hf_map_get(&query->variant_of, term);
    return variant ? variant->concept : HF_NOT_FOUND;
}

static size_t add_concept(hf_query *query, hf_concept concept) {
    if (query->count == HF_MAX_CONCEPTS || find_concept(query, concept.term.text) != HF_NOT_FOUND)
        return HF_NOT_FOUND;
    query->concepts[query->count] = concept;
    hf_query_add_variant(query, query->count, concept.term.text, 1);
    return query->count++;
}

void hf_query_add_word(hf_query *query, hf_str word, double weight) {
    hf_term term = {.text = hf_lexicon_term(query->lexicon, query->arena, word), .word = word};
    if (!hf_term_is_filler(term.text))
        add_concept(query, (hf_concept){.term = term, .weight = weight});
}

static bool is_filler(const hf_term *term) {
    return hf_term_is_filler(term->text) && !term->is_capitals;
}

static hf_concept concept_of(hf_query *query, const hf_term *term, bool has_subject) {
    hf_concept concept = {.term = *term, .weight = 1};
    if (is_filler(term) && has_subject) {
        concept.kind = HF_CONCEPT_FILLER;
        concept.weight = FILLER_WEIGHT;
    } else if (term->kind == HF_TERM_JOINED) {
        concept.kind = HF_CONCEPT_JOINED;
        concept.weight = JOINED_WEIGHT;
    } else if (term->kind == HF_TERM_PAIR) {
        concept.weight = PAIR_WEIGHT;
    } else if (hf_lexicon_is_request_word(query->lexicon, term->text)) {
        concept.weight = REQUEST_WEIGHT;
    }
    return concept;
}

static size_t priority_of(const hf_term *term) {
    return is_filler(term) ? 0 : HF_MIN(term->word.len, MAX_COUNTED_LENGTH);
}

static void choose_concepts(hf_query *query, const hf_terms *terms, size_t max_concepts) {
    bool has_subject = false;
    for (size_t i = 0; i < terms->count; i++)
        has_subject |= !is_filler(&terms->items[i]);
    for (size_t priority = MAX_COUNTED_LENGTH + 1; priority-- > 0;) {
        for (size_t i = 0; i < terms->count && query->count < max_concepts; i++) {
            const hf_term *term = &terms->items[i];
            if (priority_of(term) == priority && term->kind != HF_TERM_CHARACTER)
                add_concept(query, concept_of(query, term, has_subject));
        }
    }
}

/* The parts of an identifier are one idea, so each counts for less than a word. */
static void link_parts(hf_query *query, hf_concept *joined, const hf_term *term) {
    for (const hf_term *part = term - term->parts; part < term; part++) {
        size_t index = find_concept(query, part->text);
        if (index == HF_NOT_FOUND || query->concepts[index].kind != HF_CONCEPT_WORD)
            continue;
        joined->parts |= HF_CONCEPT_BIT(index);
        query->concepts[index].weight = HF_MIN(query->concepts[index].weight, PART_WEIGHT);
    }
}

static void link_concepts(hf_query *query, const hf_terms *terms) {
    hf_concept *previous = NULL;
    for (size_t i = 0; i < terms->count; i++) {
        const hf_term *term = &terms->items[i];
        size_t index = find_concept(query, term->text);
        if (index == HF_NOT_FOUND)
            continue;
        hf_concept *concept = &query->concepts[index];
        concept->sentences |= UINT64_C(1) << (term->sentence % 64);
        if (term->kind == HF_TERM_JOINED)
            link_parts(query, concept, term);
        if (concept->kind != HF_CONCEPT_WORD)
            continue;
        if (previous && previous != concept)
            previous->followers |= HF_CONCEPT_BIT(index);
        previous = concept;
    }
}

static bool asks_when(const hf_terms *terms) {
    for (size_t i = 0; i + 1 < terms->count; i++) {
        hf_str word = terms->items[i].word;
        hf_str next = terms->items[i + 1].word;
        if ((i == 0 && hf_str_is(word, "when")) ||
            (hf_str_is(word, "how") && hf_str_among(next, "long often")) ||
            (hf_str_among(word, "what which") && hf_str_among(next, "year month week day date")))
            return true;
    }
    return false;
}

hf_query *hf_query_parse(hf_lexicon *lexicon, hf_arena *arena, hf_str text, size_t max_concepts) {
    hf_query *query = HF_NEW(arena, hf_query, 1);
    query->arena = arena;
    query->lexicon = lexicon;
    query->terms =
        hf_terms_of(lexicon, arena, hf_str_of(hf_text_ends(arena, text, MAX_QUERY_BYTES)));
    choose_concepts(query, &query->terms, max_concepts);
    link_concepts(query, &query->terms);
    query->asks_when = asks_when(&query->terms);
    return query;
}

static void join_words(hf_query *query, const hf_term *first, const hf_term *second) {
    size_t head = find_concept(query, first->text);
    size_t tail = find_concept(query, second->text);
    if (first->kind != HF_TERM_WORD || second->kind != HF_TERM_WORD || head == HF_NOT_FOUND ||
        tail == HF_NOT_FOUND || is_filler(first) ||
        (is_filler(second) && !hf_str_among(second->word, "in on off out up over through")))
        return;
    hf_term term = {.kind = HF_TERM_JOINED};
    /* "rolled back" too; but a stem such as "queri" is no start of a word. */
    bool is_inflected = hf_str_ends(first->word, "ed") || hf_str_ends(first->word, "ing");
    hf_str start = is_inflected ? first->text : first->word;
    term.word =
        hf_str_of(hf_format(query->arena, "%.*s%.*s", HF_STR_ARG(start), HF_STR_ARG(second->word)));
    term.text = hf_lexicon_term(query->lexicon, query->arena, term.word);
    hf_concept_set parts = HF_CONCEPT_BIT(head) | (is_filler(second) ? 0 : HF_CONCEPT_BIT(tail));
    if (!hf_term_is_filler(term.text))
        add_concept(query, (hf_concept){.term = term,
                                        .kind = HF_CONCEPT_JOINED,
                                        .weight = JOINED_WEIGHT,
                                        .parts = parts,
                                        .sentences = query->concepts[head].sentences});
}

void hf_query_widen(hf_query *query, size_t max_variants) {
    for (size_t i = 1; i < query->terms.count && query->variants.count < max_variants; i++)
        join_words(query, &query->terms.items[i - 1], &query->terms.items[i]);
    for (size_t i = 0; i < query->count; i++) {
        if (query->concepts[i].kind == HF_CONCEPT_FILLER)
            continue;
        hf_strings others = hf_lexicon_synonyms(query->lexicon, query->concepts[i].term.text);
        for (size_t j = 0; j < others.count && query->variants.count < max_variants; j++)
            if (!hf_term_is_filler(hf_str_of(others.items[j])))
                hf_query_add_variant(query, i, hf_str_of(others.items[j]), SYNONYM_LIKENESS);
    }
}

double hf_query_rarity(const hf_query *query, double matches) {
    return log(1 + (HF_MAX(query->documents - matches, 0) + 0.5) / (matches + 0.5));
}

double hf_query_worth(const hf_query *query, const hf_variant *variant) {
    const hf_concept *concept = &query->concepts[variant->concept];
    if (concept->kind == HF_CONCEPT_FILLER)
    return concept->weight * hf_query_rarity(query, query->documents / 3);
    return concept->weight * variant->likeness *
           hf_query_rarity(query, HF_MAX(variant->matches, concept->matches));
}
