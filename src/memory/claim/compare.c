#include "memory/claim/compare.h"

typedef HF_LIST(const hf_claim_term *) term_list;

typedef struct {
    const hf_claim *claim;
    term_list own; /* The terms that the other side lacks. */
} side;

typedef struct {
    const hf_vocabulary *vocabulary;
    side earlier;
    side later;
    size_t shared; /* Terms on both sides that say something. */
} pairing;

/* How much a term that only one side has stands in the way of calling them the same subject. */
typedef enum {
    WEIGHT_NONE,
    WEIGHT_SLIGHT,
    WEIGHT_ATTRIBUTE, /* A verb or attribute, which the other side may leave unsaid. */
    WEIGHT_DETAIL,    /* More about the answer. */
    WEIGHT_SUBJECT,
    WEIGHT_SETTING,
} weight;

static bool is_asserted(const hf_claim_term *term) {
    return term->part != HF_PART_FORMER && term->part != HF_PART_REASON;
}

static const hf_claim_term *find(const hf_claim *claim, hf_str key, bool asserted) {
    for (size_t i = 0; i < claim->terms.count; i++) {
        const hf_claim_term *term = &claim->terms.items[i];
        if (is_asserted(term) == asserted && hf_str_equal(term->token.key, key))
            return term;
    }
    return NULL;
}

static size_t fill_side(hf_arena *arena, side *one, const hf_claim *other) {
    size_t shared = 0;
    for (size_t i = 0; i < one->claim->terms.count; i++) {
        const hf_claim_term *term = &one->claim->terms.items[i];
        if (!is_asserted(term))
            continue;
        if (find(other, term->token.key, true))
            shared += term->token.role != HF_ROLE_WEAK;
        else
            *HF_PUSH(arena, &one->own) = term;
    }
    return shared;
}

/* Whether naming a value of `claim` says `term` too, as "pytest" says "test". */
static bool is_implied(const pairing *pair, const hf_claim *claim, const hf_claim_term *term,
                       bool strictly) {
    for (size_t i = 0; i < claim->terms.count; i++) {
        const hf_value_class *values = claim->terms.items[i].token.value_class;
        if (!values || (strictly && values->is_loose && term->token.role != HF_ROLE_ATTRIBUTE))
            continue;
        for (hf_str rest = values->implied, word; hf_str_next(&rest, ' ', &word);)
            if (hf_str_equal(hf_uninflect(pair->vocabulary->arena, word), term->token.key))
                return true;
    }
    return false;
}

static weight weight_of(const pairing *pair, const side *one, const hf_claim_term *term,
                        bool strictly) {
    const side *other = one == &pair->earlier ? &pair->later : &pair->earlier;
    hf_role role = term->token.role;
    if (role == HF_ROLE_SETTING)
        return WEIGHT_SETTING;
    if (is_implied(pair, one->claim, term, strictly) &&
        is_implied(pair, other->claim, term, strictly))
        return WEIGHT_NONE;
    if (role == HF_ROLE_WEAK || (role == HF_ROLE_MINOR && !strictly))
        return WEIGHT_SLIGHT;
    if (term->part == HF_PART_VERB || role == HF_ROLE_ATTRIBUTE)
        return WEIGHT_ATTRIBUTE;
    return term->part == HF_PART_ANSWER ? WEIGHT_DETAIL : WEIGHT_SUBJECT;
}

static weight heaviest(const pairing *pair, const side *one, bool strictly) {
    weight most = WEIGHT_NONE;
    for (size_t i = 0; i < one->own.count; i++) {
        weight own = one->own.items[i] ? weight_of(pair, one, one->own.items[i], strictly) : 0;
        most = HF_MAX(most, own);
    }
    return most;
}

static bool is_directed(hf_str preposition) {
    return hf_str_among(preposition, "to from before after");
}

/* "A calls B" against "B calls A", and "from A to B" against "from B to A". */
static bool swaps_roles(const hf_claim *a, const hf_claim *b) {
    bool actor_became_object = false;
    bool object_became_actor = false;
    size_t entered = 0;
    size_t left = 0;
    for (size_t i = 0; i < a->terms.count; i++) {
        const hf_claim_term *first = &a->terms.items[i];
        const hf_claim_term *second = find(b, first->token.key, true);
        if (!second || find(a, first->token.key, true) != first ||
            first->token.role == HF_ROLE_WEAK)
            continue;
        actor_became_object |= first->is_actor && second->is_object;
        object_became_actor |= first->is_object && second->is_actor;
        if (!hf_str_equal(first->preposition, second->preposition)) {
            left += is_directed(first->preposition);
            entered += is_directed(second->preposition);
        }
    }
    return (actor_became_object && object_became_actor) || (entered > 0 && left > 0);
}

static bool has_rival_values(const hf_claim *claim) {
    for (size_t i = 0; i < claim->terms.count; i++) {
        for (size_t j = 0; j < i; j++) {
            const hf_token *a = &claim->terms.items[i].token;
            const hf_token *b = &claim->terms.items[j].token;
            if (a->role == b->role && is_asserted(&claim->terms.items[i]) &&
                is_asserted(&claim->terms.items[j]) &&
                ((a->role == HF_ROLE_QUANTITY && hf_str_equal(a->form, b->form)) ||
                 (a->role == HF_ROLE_VALUE && a->value_class == b->value_class)))
                return true;
        }
    }
    return false;
}

/* Whether the two must have their words in the same order to say the same. */
static bool depends_on_order(const hf_claim *claim) {
    return claim->is_compound || has_rival_values(claim);
}

/* A reason or a rejected option that only the later gives would be lost in a merge. */
static bool adds_background(const hf_claim *earlier, const hf_claim *later) {
    for (size_t i = 0; i < later->terms.count; i++) {
        const hf_claim_term *term = &later->terms.items[i];
        if (!is_asserted(term) && term->token.role != HF_ROLE_WEAK &&
            !find(earlier, term->token.key, false))
            return true;
    }
    return false;
}

static bool is_waiver(const hf_claim *claim) {
    return claim->is_denied && claim->mood == HF_MOOD_NEED;
}

static bool have_same_force(const hf_claim *a, const hf_claim *b) {
    if (a->is_hedged != b->is_hedged || a->is_event != b->is_event)
        return false;
    if (a->is_denied)
        return is_waiver(a) == is_waiver(b);
    return (a->mood == HF_MOOD_MAY) == (b->mood == HF_MOOD_MAY);
}

static hf_relation compare_polarity(const pairing *pair) {
    const hf_claim *earlier = pair->earlier.claim;
    const hf_claim *later = pair->later.claim;
    const hf_claim *affirmed = earlier->is_denied ? later : earlier;
    const hf_claim *denied = earlier->is_denied ? earlier : later;
    if (is_waiver(denied) && affirmed->mood == HF_MOOD_MAY)
        return HF_RELATION_INDEPENDENT;
    bool is_sure =
        !depends_on_order(earlier) && (!is_waiver(denied) || affirmed->mood != HF_MOOD_PLAIN);
    return is_sure ? HF_RELATION_CONTRADICTS : HF_RELATION_DOUBTFUL;
}

/* For two claims made of the same terms. */
static hf_relation compare_alike(const pairing *pair) {
    const hf_claim *earlier = pair->earlier.claim;
    const hf_claim *later = pair->later.claim;
    if (swaps_roles(earlier, later))
        return HF_RELATION_INDEPENDENT;
    if (earlier->is_denied != later->is_denied)
        return compare_polarity(pair);
    bool needs_order = depends_on_order(earlier) || depends_on_order(later) ||
                       (!earlier->has_verb && !later->has_verb);
    if ((needs_order && earlier->wording != later->wording) || !have_same_force(earlier, later) ||
        adds_background(earlier, later))
        return HF_RELATION_INDEPENDENT;
    return HF_RELATION_DUPLICATE;
}

static bool is_open_word(const hf_claim_term *term) {
    hf_role role = term->token.role;
    return role == HF_ROLE_NAME ||
           (role >= HF_ROLE_ADDITIVE && role <= HF_ROLE_WORD && role != HF_ROLE_WEAK &&
            role != HF_ROLE_MINOR && role != HF_ROLE_SETTING);
}

static hf_relation compare_quantities(const pairing *pair, const hf_claim_term *a,
                                      const hf_claim_term *b) {
    if (!hf_str_equal(a->token.form, b->token.form) ||
        (a->anchor.len && b->anchor.len && !hf_str_equal(a->anchor, b->anchor)))
        return HF_RELATION_INDEPENDENT;
    /* One can support two versions, but not have two sizes. */
    bool is_additive = pair->earlier.claim->is_additive && pair->later.claim->is_additive;
    return is_additive && a->anchor.len ? HF_RELATION_INDEPENDENT : HF_RELATION_CONTRADICTS;
}

static hf_relation compare_values(const pairing *pair, const hf_claim_term *a,
                                  const hf_claim_term *b) {
    const hf_value_class *first = a->token.value_class;
    const hf_value_class *second = b->token.value_class;
    bool is_sole = (a->is_sole && b->is_sole) || pair->later.claim->tells_change;
    if (first == second)
        return !first->is_loose || is_sole ? HF_RELATION_CONTRADICTS : HF_RELATION_DOUBTFUL;
    bool are_kin = first->family.len > 0 && hf_str_equal(first->family, second->family);
    return are_kin && is_sole && pair->shared > 0 ? HF_RELATION_CONTRADICTS
                                                  : HF_RELATION_INDEPENDENT;
}

/* Where the vocabulary knows one of the two at most, the wording has to show that they compete. */
static hf_relation compare_open(const pairing *pair, const hf_claim_term *a,
                                const hf_claim_term *b) {
    bool tells_change = pair->later.claim->tells_change;
    bool a_is_named = a->token.role >= HF_ROLE_VALUE;
    bool b_is_named = b->token.role >= HF_ROLE_VALUE;
    if ((!a_is_named && !is_open_word(a)) || (!b_is_named && !is_open_word(b)) || pair->shared == 0)
        return HF_RELATION_INDEPENDENT;
    if (a->is_label && (b->is_label || tells_change))
        return HF_RELATION_CONTRADICTS;
    bool are_paths = hf_str_is(a->token.form, "path") && hf_str_is(b->token.form, "path");
    bool same_frame = hf_str_equal(a->preposition, b->preposition) || are_paths;
    if (!a->is_sole || !(b->is_sole || tells_change) || !(same_frame || tells_change))
        return tells_change && a_is_named && b_is_named ? HF_RELATION_DOUBTFUL
                                                        : HF_RELATION_INDEPENDENT;
    bool same_form = hf_str_equal(a->token.form, b->token.form) || !a->token.form.len ||
                     !b->token.form.len ||
                     (!hf_str_is(a->token.form, "path") && !hf_str_is(b->token.form, "path"));
    if (a_is_named && b_is_named && same_form)
        return HF_RELATION_CONTRADICTS;
    bool is_complement = a->preposition.len == 0 && !a->is_object && !a->is_actor;
    if (tells_change)
        return is_complement ? HF_RELATION_DOUBTFUL : HF_RELATION_CONTRADICTS;
    bool is_means =
        hf_str_among(a->preposition, "with by to") || (!is_complement && !a->preposition.len);
    return is_means || (!is_complement && (a_is_named || b_is_named)) ? HF_RELATION_DOUBTFUL
                                                                      : HF_RELATION_INDEPENDENT;
}

static hf_relation compare_answers(const pairing *pair, const hf_claim_term *a,
                                   const hf_claim_term *b) {
    if ((a->part != HF_PART_ANSWER && !a->is_modifier) ||
        (b->part != HF_PART_ANSWER && !b->is_modifier) || (a->is_modifier && b->is_modifier))
        return HF_RELATION_INDEPENDENT;
    if (a->token.role == HF_ROLE_QUANTITY || b->token.role == HF_ROLE_QUANTITY)
        return a->token.role == b->token.role ? compare_quantities(pair, a, b)
                                              : HF_RELATION_INDEPENDENT;
    if (find(pair->later.claim, a->token.key, false) && a->token.role != HF_ROLE_WEAK &&
        find(pair->later.claim, a->token.key, false)->part == HF_PART_FORMER)
        return HF_RELATION_CONTRADICTS;
    if (pair->earlier.claim->is_additive || pair->later.claim->is_additive)
        return HF_RELATION_INDEPENDENT;
    if (a->token.role == HF_ROLE_VALUE && b->token.role == HF_ROLE_VALUE)
        return compare_values(pair, a, b);
    return compare_open(pair, a, b);
}

/* Takes the rest of a name of several words off the list, with the term at `at`. */
static void strike(term_list *own, size_t at) {
    const hf_claim_term *term = own->items[at];
    own->items[at] = NULL;
    bool is_name = term->is_label || term->token.role == HF_ROLE_NAME;
    for (size_t i = 0; is_name && i < own->count; i++) {
        const hf_claim_term *other = own->items[i];
        if (other && other->part == HF_PART_ANSWER && is_open_word(other) &&
            hf_str_equal(other->preposition, term->preposition) &&
            (other->is_label || other->token.role == HF_ROLE_NAME))
            own->items[i] = NULL;
    }
}

/* Pairs off the answers that compete at least as surely as `wanted`. Returns whether any do. */
static bool strike_rivals(pairing *pair, hf_relation wanted, bool *only_quantities) {
    term_list *earlier = &pair->earlier.own;
    term_list *later = &pair->later.own;
    bool found = false;
    for (size_t i = 0; i < earlier->count; i++) {
        for (size_t j = 0; j < later->count && earlier->items[i]; j++) {
            if (!later->items[j] ||
                compare_answers(pair, earlier->items[i], later->items[j]) < wanted)
                continue;
            *only_quantities &= earlier->items[i]->token.role == HF_ROLE_QUANTITY;
            strike(earlier, i);
            strike(later, j);
            found = true;
        }
    }
    return found;
}

/* A further amount or value, as in "daily at 02:00", does not change the subject. */
static void strike_further_values(side *one) {
    for (size_t i = 0; i < one->own.count; i++) {
        const hf_claim_term *term = one->own.items[i];
        if (term && term->part == HF_PART_ANSWER &&
            (term->token.role == HF_ROLE_QUANTITY ||
             (term->token.role == HF_ROLE_VALUE && term->token.value_class->implied.len <= 3)))
            one->own.items[i] = NULL;
    }
}

/* How far the terms that are left on either side let a finding stand. */
static hf_relation allowed_by_rest(const pairing *pair, bool only_quantities) {
    weight earlier = heaviest(pair, &pair->earlier, false);
    weight later = heaviest(pair, &pair->later, false);
    weight most = HF_MAX(earlier, later);
    weight least = HF_MIN(earlier, later);
    bool tells_change = pair->later.claim->tells_change;
    if (most <= WEIGHT_SLIGHT)
        return least == WEIGHT_NONE || tells_change ? HF_RELATION_CONTRADICTS
                                                    : HF_RELATION_DOUBTFUL;
    if (most == WEIGHT_SETTING)
        return HF_RELATION_INDEPENDENT;
    if (least > WEIGHT_SLIGHT)
        return tells_change && most < WEIGHT_SUBJECT ? HF_RELATION_DOUBTFUL
                                                     : HF_RELATION_INDEPENDENT;
    if (most == WEIGHT_SUBJECT)
        return tells_change ? HF_RELATION_DOUBTFUL : HF_RELATION_INDEPENDENT;
    if (tells_change || (most == WEIGHT_ATTRIBUTE && !only_quantities))
        return HF_RELATION_CONTRADICTS;
    return HF_RELATION_DOUBTFUL;
}

static hf_relation compare_changed_answer(pairing *pair) {
    bool only_quantities = true;
    hf_relation found = HF_RELATION_CONTRADICTS;
    if (!strike_rivals(pair, found, &only_quantities)) {
        found = HF_RELATION_DOUBTFUL;
        if (!strike_rivals(pair, found, &only_quantities))
            return HF_RELATION_INDEPENDENT;
    }
    if (only_quantities && pair->shared == 0)
        return HF_RELATION_INDEPENDENT;
    strike_further_values(&pair->earlier);
    strike_further_values(&pair->later);
    hf_relation allowed = allowed_by_rest(pair, only_quantities);
    if (pair->shared == 0 && !pair->later.claim->tells_change && allowed == HF_RELATION_DOUBTFUL)
        return HF_RELATION_INDEPENDENT;
    return HF_MIN(found, allowed);
}

/* One side affirms and the other denies, but in more words. */
static hf_relation compare_wider_denial(pairing *pair) {
    if (pair->shared == 0 || swaps_roles(pair->earlier.claim, pair->later.claim))
        return HF_RELATION_INDEPENDENT;
    const side *denied = pair->earlier.claim->is_denied ? &pair->earlier : &pair->later;
    side *affirmed = pair->earlier.claim->is_denied ? &pair->later : &pair->earlier;
    weight narrowing = heaviest(pair, denied, false);
    if (narrowing > WEIGHT_ATTRIBUTE)
        return HF_RELATION_INDEPENDENT;
    /* "The cache is off" is no denial of "The cache is fast". */
    if (pair->shared == 1 && !pair->later.claim->tells_change &&
        heaviest(pair, affirmed, false) == WEIGHT_DETAIL)
        return HF_RELATION_INDEPENDENT;
    strike_further_values(affirmed);
    hf_relation allowed = allowed_by_rest(pair, true);
    if (narrowing == WEIGHT_ATTRIBUTE)
        allowed = HF_MIN(allowed, HF_RELATION_DOUBTFUL);
    hf_relation found = compare_polarity(pair);
    return HF_MIN(found, allowed);
}

static hf_relation compare_claims(const hf_vocabulary *vocabulary, const hf_claim *earlier,
                                  const hf_claim *later) {
    pairing pair = {vocabulary, {.claim = earlier}, {.claim = later}, 0};
    pair.shared = fill_side(vocabulary->arena, &pair.earlier, later);
    fill_side(vocabulary->arena, &pair.later, earlier);
    weight earlier_rest = heaviest(&pair, &pair.earlier, true);
    weight later_rest = heaviest(&pair, &pair.later, true);
    hf_relation found = HF_RELATION_INDEPENDENT;
    if (pair.shared > 0 && HF_MAX(earlier_rest, later_rest) <= WEIGHT_SLIGHT)
        found = compare_alike(&pair);
    else if (earlier->is_denied != later->is_denied)
        found = compare_wider_denial(&pair);
    else if (!earlier->is_denied && !later->is_addition && !swaps_roles(earlier, later))
        found = compare_changed_answer(&pair);
    if (found == HF_RELATION_DUPLICATE)
        return found;
    if (earlier->is_event || later->is_event)
        return HF_RELATION_INDEPENDENT;
    return later->is_hedged ? HF_MIN(found, HF_RELATION_DOUBTFUL) : found;
}

hf_relation hf_claims_compare(const hf_vocabulary *vocabulary, const hf_claims *earlier,
                              const hf_claims *later) {
    size_t repeated = 0;
    size_t touched = 0; /* Earlier claims that the later statement repeats or contradicts. */
    hf_relation strongest = HF_RELATION_INDEPENDENT;
    for (size_t i = 0; i < earlier->count; i++) {
        hf_relation own = HF_RELATION_INDEPENDENT;
        for (size_t j = 0; j < later->count; j++) {
            hf_relation found = compare_claims(vocabulary, &earlier->items[i], &later->items[j]);
            own = HF_MAX(own, found);
            repeated += found == HF_RELATION_DUPLICATE && i == j;
        }
        touched += own >= HF_RELATION_CONTRADICTS;
        if (own != HF_RELATION_DUPLICATE)
            strongest = HF_MAX(strongest, own);
    }
    if (repeated > 0 && repeated == earlier->count && repeated == later->count)
        return HF_RELATION_DUPLICATE;
    /* Superseding would also take away whatever else the earlier one says. */
    return touched == earlier->count ? strongest : HF_MIN(strongest, HF_RELATION_DOUBTFUL);
}
