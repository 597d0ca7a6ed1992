/* Choosing among symbols of one name. */
#include "code/graph/lookup.h"

#include <string.h>

typedef struct {
    hf_definitions all;
    const hf_question *question;
    const hf_module_system *system;
} choice;

/* Higher is better; below 0 it cannot be meant. */
typedef int ranking(const choice *among, hf_definition candidate);

static int by_kind(const choice *among, hf_definition candidate) {
    const hf_symbol *symbol = candidate.symbol;
    bool is_callable = hf_symbol_is_callable(symbol);
    bool is_strict = among->system->separates_methods;
    bool is_scope = hf_symbol_is_type(symbol) || symbol->kind == HF_SYMBOL_MODULE;
    if (symbol->kind == HF_SYMBOL_MACRO)
        return among->system == &hf_rust_modules ? -1 : 0;
    switch (among->question->wants) {
    case HF_WANTS_CALLABLE:
        if (is_strict && among->system->has_overloads && !is_callable && !is_scope &&
            !(symbol->flags & HF_SYMBOL_GETTER) && among->question->arguments != HF_ANY_COUNT)
            return -1;
        if (is_strict && !among->system->has_overloads && symbol->kind == HF_SYMBOL_FIELD)
            return -1;
        return is_callable ? 4 : symbol->kind == HF_SYMBOL_CLASS ? 3 : is_scope ? 1 : 2;
    case HF_WANTS_TYPE:
        if (!is_scope && (is_strict || among->system->has_overloads))
            return -1;
        return symbol->kind == HF_SYMBOL_CLASS ? 3 : hf_symbol_is_type(symbol) ? 2 : 1;
    default:
        if (is_callable && is_strict && among->system->has_overloads)
            return -1;
        return is_callable && (is_strict || among->system->has_overloads) ? 1
               : symbol->kind == HF_SYMBOL_TYPE                           ? 2
                                                                          : 3;
    }
}

static bool takes(const hf_symbol *symbol, int count) {
    return count >= symbol->min_arguments && count <= symbol->max_arguments;
}

static int by_count(const choice *among, hf_definition candidate) {
    const hf_symbol *symbol = candidate.symbol;
    int count = among->question->arguments;
    if (!among->system->has_overloads || among->question->wants != HF_WANTS_CALLABLE ||
        count == HF_ANY_COUNT || !hf_symbol_is_callable(symbol))
        return 0;
    if (takes(symbol, count))
        return symbol->max_arguments == HF_ANY_COUNT ? 1 : 2;
    /* Default arguments are written in the prototype alone. */
    for (size_t i = 0; i < among->all.count; i++) {
        const hf_symbol *other = among->all.items[i].symbol;
        if ((other->flags & HF_SYMBOL_DECLARED) && takes(other, count) &&
            other->max_arguments == symbol->max_arguments)
            return 2;
    }
    return among->system->separates_methods ? -1 : 0;
}

/* 1 if the arguments have exactly its types wherever the candidates differ. */
static int by_types(const choice *among, hf_definition candidate) {
    const char *given = among->question->argument_types;
    const char *wanted = candidate.symbol->parameter_types;
    for (size_t i = 0; given && wanted && i < among->all.count; i++) {
        const char *other = hf_or(among->all.items[i].symbol->parameter_types, "");
        for (size_t at = 0; given[at] && wanted[at] && other[at]; at++)
            if (wanted[at] != other[at] &&
                (given[at] != wanted[at] || given[at] == HF_UNKNOWN_TYPE))
                return 0;
    }
    return given && wanted;
}

static int by_standing(const choice *among, hf_definition candidate) {
    (void)among;
    unsigned flags = candidate.symbol->flags;
    return (flags & HF_SYMBOL_DECLARED ? 0 : 4) + (flags & HF_SYMBOL_IMPLICIT ? 0 : 2) +
           (flags & HF_SYMBOL_OF_TRAIT ? 0 : 1);
}

static int by_nearness(const choice *among, hf_definition candidate) {
    return candidate.source == among->question->asker && !among->system->has_overloads;
}

static void keep_best(hf_arena *arena, choice *among, ranking *rank) {
    if (among->all.count == 1) {
        among->all.count = rank(among, among->all.items[0]) >= 0;
        return;
    }
    hf_definitions best = {0};
    int best_rank = 0;
    for (size_t i = 0; i < among->all.count; i++) {
        int found = rank(among, among->all.items[i]);
        if (found > best_rank) {
            best.count = 0;
            best_rank = found;
        }
        if (found == best_rank)
            *HF_PUSH(arena, &best) = among->all.items[i];
    }
    among->all = best;
}

hf_meaning hf_lookup_choose(hf_resolver *resolver, hf_definitions candidates,
                            const hf_question *question, const char *evidence) {
    static ranking *const RANKINGS[] = {by_kind, by_count, by_types, by_standing, by_nearness};
    if (candidates.count == 0)
        return (hf_meaning){HF_IS_ABSENT};
    choice among = {candidates, question, hf_modules_of(candidates.items[0].source)};
    for (size_t i = 0; i < HF_COUNT(RANKINGS); i++)
        keep_best(resolver->arena, &among, RANKINGS[i]);
    if (among.all.count == 0)
        return (hf_meaning){HF_IS_ABSENT};
    hf_definition first = among.all.items[0];
    hf_meaning meaning = {HF_IS_SYMBOL, first, .evidence = evidence};
    for (size_t i = 1; i < among.all.count; i++) {
        hf_definition other = among.all.items[i];
        bool is_twin = other.source == first.source &&
                       hf_equal(other.symbol->qualified, first.symbol->qualified);
        /* Assignments to one variable, and a property's getter and setter, are one thing. */
        bool is_one_thing =
            (first.symbol->flags & HF_SYMBOL_GETTER) ||
            !(hf_symbol_is_callable(first.symbol) || first.symbol->kind == HF_SYMBOL_CLASS);

        bool agrees = (first.symbol->flags & HF_SYMBOL_GETTER) ||
                      hf_equal(first.symbol->value, other.symbol->value);
        /* Versions of a function for several platforms all return the same type. */
        bool is_alike = hf_symbol_is_callable(first.symbol) &&
                        hf_equal(other.symbol->qualified, first.symbol->qualified);
        meaning.is_unsure |= question->is_followed ? !agrees || !(is_twin || is_alike) : !is_twin;
        meaning.among_overloads |= is_twin && !is_one_thing;
    }
    return meaning;
}
