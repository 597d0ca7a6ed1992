#include "memory/claim/rivals.h"

static const char ADJECTIVE_ENDINGS[] = "ent ant ive able ible ful less ous al ic";

bool hf_rivals_can_name(const hf_claim_term *term) {
    hf_role role = term->token.role;
    return role == HF_ROLE_NAME || role == HF_ROLE_WORD ||
           (role >= HF_ROLE_ADDITIVE && role <= HF_ROLE_ATTRIBUTE);
}

static bool is_named(const hf_claim_term *term) {
    return term->token.role == HF_ROLE_VALUE || term->token.role == HF_ROLE_NAME;
}

static bool is_path(const hf_claim_term *term) {
    return hf_str_among(term->token.form, "path url");
}

/* It follows "is" directly. */
static bool is_complement(const hf_claim_term *term) {
    return term->preposition.len == 0 && !term->is_object && !term->is_actor;
}

/* "Public" and "idempotent" describe a thing, so they compete only with their opposites. */
static bool describes(const hf_claim_term *term) {
    if (term->token.role == HF_ROLE_VALUE)
        return term->token.value_class->implied.len == 0 &&
               term->token.value_class->family.len == 0;
    hf_str endings = hf_str_of(ADJECTIVE_ENDINGS);
    for (hf_str ending;
         !is_named(term) && is_complement(term) && hf_str_next(&endings, ' ', &ending);) {
        hf_str word = term->token.word;
        if (word.len > ending.len + 2 &&
            hf_str_equal(hf_str_from(word, word.len - ending.len), ending))
            return true;
    }
    return false;
}

static hf_relation compare_quantities(const hf_claim_term *a, const hf_claim_term *b,
                                      bool is_additive) {
    if (a->token.role != b->token.role || !hf_str_equal(a->token.form, b->token.form) ||
        (a->anchor.len && b->anchor.len && !hf_str_equal(a->anchor, b->anchor)))
        return HF_RELATION_INDEPENDENT;
    /* One can support two versions, but not have two sizes. */
    return is_additive && a->anchor.len ? HF_RELATION_INDEPENDENT : HF_RELATION_CONTRADICTS;
}

static hf_relation compare_values(const hf_value_class *a, const hf_value_class *b, bool is_sole,
                                  bool shares_words) {
    if (a == b)
        return !a->is_loose || is_sole ? HF_RELATION_CONTRADICTS : HF_RELATION_DOUBTFUL;
    bool are_kin = a->family.len > 0 && hf_str_equal(a->family, b->family);
    return are_kin && is_sole && shares_words ? HF_RELATION_CONTRADICTS : HF_RELATION_INDEPENDENT;
}

/* Where the vocabulary knows one of the two at most, the wording has to show that they compete. */
static hf_relation compare_unlisted(const hf_claim_term *a, const hf_claim_term *b,
                                    bool tells_change) {
    bool are_named = is_named(a) && is_named(b);
    if (a->label == HF_LABEL_PARTY && (b->label == HF_LABEL_PARTY || tells_change))
        return HF_RELATION_CONTRADICTS;
    if (describes(a) || describes(b))
        return HF_RELATION_INDEPENDENT;
    if (a->label && (b->label || tells_change))
        return are_named || tells_change ? HF_RELATION_CONTRADICTS : HF_RELATION_DOUBTFUL;
    bool have_same_frame =
        hf_str_equal(a->preposition, b->preposition) || (is_path(a) && is_path(b));
    bool names_successor =
        tells_change && (is_named(b) || have_same_frame || hf_str_is(b->preposition, "to"));
    if (!a->is_sole || !(names_successor || (b->is_sole && have_same_frame)))
        return tells_change && are_named ? HF_RELATION_DOUBTFUL : HF_RELATION_INDEPENDENT;
    if (are_named && is_path(a) == is_path(b))
        return HF_RELATION_CONTRADICTS;
    if (is_complement(a))
        return tells_change ? HF_RELATION_DOUBTFUL : HF_RELATION_INDEPENDENT;
    if (tells_change)
        return HF_RELATION_CONTRADICTS;
    bool is_means = a->preposition.len == 0 || hf_str_among(a->preposition, "with by to");
    return is_means || is_named(a) || is_named(b) ? HF_RELATION_DOUBTFUL : HF_RELATION_INDEPENDENT;
}

static bool is_called_former(const hf_claim *claim, const hf_claim_term *term) {
    for (size_t i = 0; i < claim->terms.count && term->token.role != HF_ROLE_WEAK; i++)
        if (claim->terms.items[i].part == HF_PART_FORMER &&
            hf_str_equal(claim->terms.items[i].token.key, term->token.key))
            return true;
    return false;
}

static bool can_answer(const hf_claim_term *term) {
    return (term->part == HF_PART_ANSWER || term->is_modifier) &&
           (term->token.role >= HF_ROLE_VALUE || hf_rivals_can_name(term));
}

hf_relation hf_rivals_compare(const hf_claim *earlier, const hf_claim_term *a,
                              const hf_claim *later, const hf_claim_term *b, bool shares_words) {
    if (!can_answer(a) || !can_answer(b) || (a->is_modifier && b->is_modifier))
        return HF_RELATION_INDEPENDENT;
    if (a->token.role == HF_ROLE_QUANTITY || b->token.role == HF_ROLE_QUANTITY)
        return shares_words ? compare_quantities(a, b, earlier->is_additive && later->is_additive)
                            : HF_RELATION_INDEPENDENT;
    if (is_called_former(later, a))
        return HF_RELATION_CONTRADICTS;
    if (earlier->is_additive || later->is_additive)
        return HF_RELATION_INDEPENDENT;
    if (a->token.role == HF_ROLE_VALUE && b->token.role == HF_ROLE_VALUE)
        return compare_values(a->token.value_class, b->token.value_class,
                              (a->is_sole && b->is_sole) || later->tells_change, shares_words);
    return shares_words ? compare_unlisted(a, b, later->tells_change) : HF_RELATION_INDEPENDENT;
}
