/* From what a chain means to an answer: exact, a guess, missing or unresolved. */
#include "base/text.h"
#include "code/graph/lookup.h"
#include "code/words.h"

#include <string.h>

enum {
    MAX_NEAREST = 3,
    MAX_GUESSED_FILES = 4
};

static void add_names(hf_arena *arena, const hf_source *source, int parent, const char *owner,
                      hf_strings *names) {
    for (size_t i = 0; source && i < source->symbols.count; i++) {
        const hf_symbol *symbol = &source->symbols.items[i];
        bool belongs =
            symbol->owner && owner ? hf_equal(symbol->owner, owner) : symbol->parent == parent;
        if (belongs && (hf_symbol_is_callable(symbol) || symbol->kind == HF_SYMBOL_CLASS))
            hf_strings_add(arena, names, symbol->name);
    }
    for (size_t i = 0; source && !owner && i < source->imports.count; i++)
        if (source->imports.items[i].local && source->imports.items[i].name)
            hf_strings_add(arena, names, source->imports.items[i].local);
}

/* Lower is nearer. Sharing a start or an end counts: charge_card is near charge. */
static size_t remoteness(const char *name, const char *other) {
    size_t shorter = HF_MIN(strlen(name), strlen(other));
    size_t distance = hf_text_distance(hf_str_of(name), hf_str_of(other));
    size_t shared = 0;
    while (shared < shorter && name[shared] == other[shared])
        shared++;
    bool overlaps =
        shared >= 4 || (shorter >= 4 && (strcasestr(name, other) || strcasestr(other, name)));
    if (distance == 0 || (!overlaps && distance > HF_MAX(strlen(name), strlen(other)) / 2))
        return SIZE_MAX;
    return overlaps ? HF_MIN(distance, (size_t)3) * 64 + HF_MIN(distance, (size_t)63)
                    : distance * 65;
}

static hf_strings nearest_names(hf_resolver *resolver, hf_meaning place, const char *name) {
    hf_arena *arena = resolver->arena;
    hf_strings names = {0};
    hf_strings files = hf_lookup_in_folder(resolver, place.package, ".go", hf_str_of(NULL));
    for (size_t i = 0; i < files.count; i++)
        add_names(arena, hf_resolver_source(resolver, files.items[i]), HF_NO_SYMBOL, NULL, &names);
    for (int hops = 0; !place.package && place.at.source && hops < 8; hops++) {
        add_names(arena, place.at.source, hf_index_of(place.at),
                  place.at.symbol ? place.at.symbol->name : NULL, &names);
        place = place.at.symbol ? hf_lookup_first_base(resolver, place.at) : (hf_meaning){0};
    }
    hf_strings nearest = {0};
    while (nearest.count < MAX_NEAREST) {
        const char *best = NULL;
        for (size_t i = 0; i < names.count; i++)
            if (remoteness(name, names.items[i]) < (best ? remoteness(name, best) : SIZE_MAX) &&
                !hf_strings_contain(&nearest, names.items[i]))
                best = names.items[i];
        if (!best)
            break;
        hf_strings_add(arena, &nearest, best);
    }
    return nearest;
}

static bool mentions_as_member(const hf_source *source, const char *name) {
    for (size_t i = 0; i < source->refs.count; i++)
        if (source->refs.items[i].kind == HF_REF_WRITE &&
            hf_equal(source->refs.items[i].name, name))
            return true;
    return hf_source_named(source, hf_str_of(name));
}

/* In a dynamic language the object may be of a subclass, or be given the member later. */
static bool is_surely_missing(hf_resolver *resolver, const hf_source *source, const hf_ref *ref,
                              hf_definition place) {
    const hf_module_system *system = hf_modules_of(source);
    hf_str name = hf_str_of(ref->name);
    if (system == &hf_c_modules || source->has_errors || hf_str_starts(name, "__") ||
        (hf_code_word("object-methods", name) && place.symbol))
        return false;
    if (system != &hf_python_modules && system != &hf_javascript_modules)
        return !place.symbol || !mentions_as_member(place.source, ref->name);
    if (!place.symbol)
        return !strchr(ref->chain, '.') || !mentions_as_member(source, ref->name);
    const char *type = place.symbol->name;
    const char *receiver_end = strrchr(ref->chain, '.');
    bool is_constructed =
        receiver_end && receiver_end > ref->chain && hf_is_digit(receiver_end[-1]);
    return (ref->chain[0] == '#' || is_constructed || resolver->provider) &&
           !strcasestr(type, "mixin") && !hf_contains(type, "Base") &&
           !hf_contains(type, "Abstract") && !mentions_as_member(source, ref->name) &&
           !mentions_as_member(place.source, ref->name) &&
           hf_lookup_defining(resolver, name).count == 0;
}

static hf_resolution guess_by_name(hf_resolver *resolver, const hf_source *source,
                                   const hf_ref *ref) {
    hf_resolution guess = {HF_GUESS, .evidence = "the project's only member of that name"};
    if (hf_code_word("library-methods", hf_str_of(ref->name)))
        return (hf_resolution){HF_UNRESOLVED};
    hf_strings paths = hf_lookup_defining(resolver, hf_str_of(ref->name));
    for (size_t i = 0; i < paths.count && paths.count <= MAX_GUESSED_FILES; i++) {
        const hf_source *other = hf_resolver_source(resolver, paths.items[i]);
        if (!other || hf_modules_of(other) != hf_modules_of(source))
            continue;
        HF_EACH_NAMESAKE (symbol, other, hf_str_of(ref->name)) {
            if (symbol->kind != (ref->kind == HF_REF_WRITE ? HF_SYMBOL_FIELD : HF_SYMBOL_METHOD) ||
                (symbol->flags & HF_SYMBOL_DECLARED))
                continue;
            if (guess.target.symbol && !hf_equal(guess.target.symbol->qualified, symbol->qualified))
                return (hf_resolution){HF_UNRESOLVED};
            guess.target = (hf_definition){other, symbol};
        }
    }
    return guess.target.symbol ? guess : (hf_resolution){HF_UNRESOLVED};
}

static void add_wired(hf_resolver *resolver, const hf_ref *ref, const char *name,
                      hf_definitions *found) {
    hf_symbol_kind kind = ref->kind == HF_REF_PUBLISH ? HF_SYMBOL_LISTENER : HF_SYMBOL_KEY;
    hf_strings paths = hf_lookup_defining(resolver, hf_str_of(name));
    for (size_t i = 0; i < paths.count; i++) {
        const hf_source *source = hf_resolver_source(resolver, paths.items[i]);
        if (!source)
            continue;
        HF_EACH_NAMESAKE (symbol, source, hf_str_of(name))
            if (symbol->kind == kind &&
                (kind == HF_SYMBOL_LISTENER || hf_equal(symbol->qualified, ref->name)))
                *HF_PUSH(resolver->arena, found) = (hf_definition){source, symbol};
    }
}

hf_definitions hf_resolve_wired(hf_resolver *resolver, const hf_ref *ref, hf_certainty *certainty) {
    hf_definitions found = {0};
    for (const char *tail = ref->name; *tail; tail++)
        if (tail == ref->name || tail[-1] == '.')
            add_wired(resolver, ref, tail, &found);
    /* Unrelated emitters all have an "error", and unrelated files a "name". */
    bool is_plain_word = strspn(ref->name, "abcdefghijklmnopqrstuvwxyz") == strlen(ref->name);
    *certainty = is_plain_word ? HF_GUESS : HF_EXACT;
    return found;
}

static hf_resolution resolve_wired(hf_resolver *resolver, const hf_ref *ref) {
    hf_resolution found = {.evidence = "the same text"};
    hf_definitions targets = hf_resolve_wired(resolver, ref, &found.certainty);
    if (targets.count == 0)
        return (hf_resolution){HF_UNRESOLVED};
    found.target = targets.items[0];
    return found;
}

/* `const api = { list }` only passes the function on. */
static hf_meaning past_shorthand(hf_resolver *resolver, hf_meaning field) {
    const hf_symbol *symbol = field.at.symbol;
    if (symbol->kind != HF_SYMBOL_FIELD || field.is_unsure || field.awaits_call)
        return field;
    hf_meaning held = hf_lookup_value(resolver, field.at);
    return held.kind == HF_IS_SYMBOL && hf_equal(held.at.symbol->name, symbol->name) ? held : field;
}

hf_resolution hf_resolve(hf_resolver *resolver, const hf_source *source, const hf_ref *ref) {
    if (ref->kind == HF_REF_PUBLISH || ref->kind == HF_REF_SETTING)
        return resolve_wired(resolver, ref);
    hf_question question = {.arguments = ref->arguments, .argument_types = ref->argument_types};
    if (ref->kind == HF_REF_CALL)
        question.wants = HF_WANTS_CALLABLE;
    else if (ref->kind == HF_REF_TYPE || ref->kind == HF_REF_INHERIT)
        question.wants = HF_WANTS_TYPE;
    int scope = ref->enclosing;
    if (ref->kind == HF_REF_INHERIT && scope != HF_NO_SYMBOL)
        scope = source->symbols.items[scope].parent;
    hf_meaning meaning = hf_lookup_chain(resolver, source, scope, ref->chain, &question);
    if (meaning.kind == HF_IS_BASE)
        meaning = hf_lookup_first_base(resolver, meaning.at);
    if (ref->kind != HF_REF_READ)
        meaning = hf_lookup_whole_module(resolver, meaning);
    if (meaning.kind == HF_IS_SYMBOL && ref->kind == HF_REF_CALL)
        meaning = past_shorthand(resolver, meaning);
    if (meaning.kind == HF_IS_SYMBOL && !meaning.awaits_call)
        return (hf_resolution){.certainty = meaning.is_unsure || meaning.among_overloads ? HF_GUESS
                                                                                         : HF_EXACT,
                               .target = meaning.at,
                               .among_overloads = meaning.among_overloads && !meaning.is_unsure,
                               .evidence = meaning.is_unsure ? "one of several possible definitions"
                                           : meaning.among_overloads ? "one of several overloads"
                                                                     : meaning.evidence};
    if (meaning.kind == HF_IS_MISSING && is_surely_missing(resolver, source, ref, meaning.at))
        return (hf_resolution){.certainty = HF_MISSING,
                               .searched = meaning.at.symbol ? meaning.at.symbol->qualified
                                           : hf_empty(meaning.package) ? meaning.at.source->path
                                                                       : meaning.package,
                               .nearest = nearest_names(resolver, meaning, ref->name)};
    bool may_guess = ref->kind == HF_REF_CALL || ref->kind == HF_REF_WRITE;
    if (meaning.kind == HF_IS_UNKNOWN && may_guess && strchr(ref->chain, '.'))
        return guess_by_name(resolver, source, ref);
    return (hf_resolution){HF_UNRESOLVED};
}

hf_definition hf_resolve_import(hf_resolver *resolver, const hf_source *source,
                                const hf_import *import) {
    hf_meaning meaning =
        hf_lookup_whole_module(resolver, hf_lookup_import(resolver, source, import));
    return meaning.kind == HF_IS_SYMBOL || meaning.kind == HF_IS_FILE ? meaning.at
                                                                      : (hf_definition){0};
}

hf_definition hf_resolve_constructor(hf_resolver *resolver, hf_definition type, int arguments) {
    const hf_module_system *system = hf_modules_of(type.source);
    const char *name = system == &hf_python_modules ? "__init__" : "constructor";
    hf_question question = {.name = hf_str_of(system->has_overloads ? type.symbol->name : name),
                            .wants = HF_WANTS_CALLABLE,
                            .arguments = arguments};
    hf_meaning found =
        system->has_overloads
            ? hf_lookup_choose(resolver, hf_lookup_own_members(resolver, type, &question),
                               &question, NULL)
            : hf_lookup_in_type(resolver, type, &question, false);
    bool is_found = found.kind == HF_IS_SYMBOL && (found.at.symbol->flags & HF_SYMBOL_CONSTRUCTOR);
    return is_found ? found.at : (hf_definition){type.source};
}
