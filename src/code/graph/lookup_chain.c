/* Following a chain step by step. */
#include "code/graph/lookup.h"
#include "code/words.h"

enum {
    MAX_DEPTH = 48,
    MAX_STEPS = 5000 /* Types that embed each other have more paths than anyone can walk. */
};

typedef struct {
    bool is_started;
    hf_meaning meaning;
} remembered;

static const hf_meaning UNKNOWN = {HF_IS_UNKNOWN};

static bool descend(hf_resolver *resolver) {
    resolver->steps = resolver->depth == 0 ? 0 : resolver->steps + 1;
    if (resolver->depth >= MAX_DEPTH || resolver->steps >= MAX_STEPS)
        return false;
    resolver->depth++;
    return true;
}

hf_meaning hf_lookup_value(hf_resolver *resolver, hf_definition definition) {
    const hf_symbol *symbol = definition.symbol;
    if (!symbol->value)
        return UNKNOWN;
    remembered *memo = hf_memo(resolver, symbol, 'v', sizeof *memo);
    if (!memo->is_started) {
        *memo = (remembered){true, UNKNOWN};
        hf_question last = {.wants =
                                symbol->kind == HF_SYMBOL_TYPE ? HF_WANTS_TYPE : HF_WANTS_VALUE};
        hf_meaning value = hf_lookup_chain(resolver, definition.source, hf_index_of(definition),
                                           symbol->value, &last);
        if (value.kind != HF_IS_MISSING)
            memo->meaning = value;
    }
    return memo->meaning;
}

static bool holds_value(const hf_symbol *symbol) {
    return symbol->kind == HF_SYMBOL_FIELD || symbol->kind == HF_SYMBOL_CONSTANT ||
           symbol->kind == HF_SYMBOL_VARIABLE || (symbol->flags & HF_SYMBOL_GETTER);
}

static hf_meaning value_of(hf_resolver *resolver, hf_meaning holder) {
    hf_meaning value = hf_lookup_value(resolver, holder.at);
    value.is_unsure |= holder.is_unsure;
    value.nesting += holder.nesting;
    return value;
}

/* What a variable holds, through any number of others. */
static hf_meaning contents(hf_resolver *resolver, hf_meaning meaning) {
    for (int hops = 0; hops < MAX_DEPTH && meaning.kind == HF_IS_SYMBOL &&
                       holds_value(meaning.at.symbol) && meaning.at.symbol->value;
         hops++)
        meaning = value_of(resolver, meaning);
    return meaning;
}

static hf_meaning call(hf_resolver *resolver, hf_meaning callee) {
    if (callee.awaits_call) {
        callee.awaits_call = false;
        return callee;
    }
    /* A Java record's component and a Rust enum's variant give their value when called. */
    if (callee.kind == HF_IS_SYMBOL && holds_value(callee.at.symbol) &&
        hf_modules_of(callee.at.source)->separates_methods)
        return value_of(resolver, callee);
    callee = contents(resolver, hf_lookup_whole_module(resolver, callee));
    if (callee.kind != HF_IS_SYMBOL)
        return callee.kind == HF_IS_OUTSIDE ? callee : UNKNOWN;
    const hf_symbol *symbol = callee.at.symbol;
    bool is_old_class = symbol->kind == HF_SYMBOL_FUNCTION && hf_is_upper(symbol->name[0]) &&
                        hf_modules_of(callee.at.source) == &hf_javascript_modules &&
                        !hf_ends(symbol->value, ".!");
    if (!hf_symbol_is_type(symbol) && !is_old_class)
        return value_of(resolver, callee);
    callee.kind = HF_IS_INSTANCE;
    return callee;
}

static hf_meaning element(hf_resolver *resolver, hf_meaning collection) {
    collection = contents(resolver, collection);
    if (collection.nesting == 0 && collection.kind == HF_IS_INSTANCE &&
        collection.at.symbol->kind == HF_SYMBOL_TYPE) {
        collection = value_of(resolver, collection);
        collection.kind = collection.kind == HF_IS_SYMBOL ? HF_IS_INSTANCE : collection.kind;
    }
    if (collection.nesting == 0)
        return UNKNOWN;
    collection.nesting--;
    return collection;
}

static hf_meaning as_kind(hf_resolver *resolver, hf_meaning type, bool is_base) {
    type = contents(resolver, hf_lookup_whole_module(resolver, type));
    if (type.kind != HF_IS_SYMBOL)
        return type.kind == HF_IS_OUTSIDE || type.kind == HF_IS_PACKAGE
                   ? (hf_meaning){HF_IS_OUTSIDE, .nesting = type.nesting}
                   : UNKNOWN;
    type.kind = is_base ? HF_IS_BASE : HF_IS_INSTANCE;
    return type;
}

static hf_meaning member_of_collection(hf_meaning collection, hf_str name) {
    if (hf_code_word("element-methods", name))
        collection.nesting--;
    else if (!hf_code_word("collection-methods", name))
        return (hf_meaning){HF_IS_OUTSIDE};
    collection.awaits_call = true;
    return collection;
}

static hf_meaning member_of(hf_resolver *resolver, hf_meaning holder, const hf_question *question) {
    if (holder.nesting > 0)
        return member_of_collection(holder, question->name);
    if (holder.kind == HF_IS_ABSENT || holder.kind == HF_IS_MISSING || holder.kind == HF_IS_UNKNOWN)
        return UNKNOWN;
    if (holder.kind == HF_IS_OUTSIDE)
        return holder;
    const hf_module_system *system = hf_modules_of(holder.at.source);
    if (holder.kind == HF_IS_FILE || holder.kind == HF_IS_PACKAGE ||
        holder.at.symbol->kind == HF_SYMBOL_MODULE)
        return system->member(resolver, holder, question);
    if (system == &hf_javascript_modules && hf_str_is(question->name, "prototype"))
        return as_kind(resolver, holder, false);
    hf_meaning member = hf_lookup_in_type(resolver, holder.at, question, holder.kind == HF_IS_BASE);
    if (member.kind == HF_IS_ABSENT && system == &hf_rust_modules &&
        hf_str_among(question->name, "clone default"))
        return (hf_meaning){HF_IS_INSTANCE, holder.at, .awaits_call = true}; /* Derived. */
    return member;
}

hf_meaning hf_lookup_member(hf_resolver *resolver, hf_meaning holder, const hf_question *question) {
    if (!descend(resolver))
        return UNKNOWN;
    hf_meaning member = {HF_IS_ABSENT};
    /* A variable may be given members of its own: `app.start = function () {}`. */
    if (holder.kind == HF_IS_SYMBOL && holds_value(holder.at.symbol) &&
        hf_modules_of(holder.at.source) == &hf_javascript_modules)
        member = hf_lookup_choose(resolver, hf_lookup_own_members(resolver, holder.at, question),
                                  question, "a member of the object");
    if (member.kind == HF_IS_ABSENT) {
        holder = contents(resolver, holder);
        member = member_of(resolver, holder, question);
    }
    member.is_unsure |= holder.is_unsure;
    resolver->depth--;
    return member;
}

static int number_in(hf_str step) {
    int64_t number = HF_NO_SYMBOL;
    hf_str_to_int(hf_str_from(step, 1), &number);
    return (int)number;
}

/* The steps after a name say what it has to be. */
static hf_question question_for(hf_str name, hf_str rest, const hf_question *last,
                                const hf_source *asker) {
    hf_question question = {.wants = HF_WANTS_SCOPE};
    bool is_followed = rest.len > 0;
    hf_str next;
    if (!hf_str_next(&rest, '.', &next)) {
        question = *last;
    } else if (hf_str_starts(next, "(")) {
        question = (hf_question){.wants = HF_WANTS_CALLABLE, .arguments = number_in(next)};
    } else if (hf_str_is(next, "!") || hf_str_is(next, "]")) {
        question.wants = HF_WANTS_TYPE;
    }
    question.name = name;
    question.asker = asker;
    question.is_followed = is_followed;
    return question;
}

static hf_meaning first_step(hf_resolver *resolver, const hf_source *source, int scope,
                             const hf_question *question) {
    hf_str step = question->name;
    bool is_numbered = step.len > 1 && hf_is_digit(step.ptr[1]);
    if (step.len == 0 || step.ptr[0] == '?')
        return UNKNOWN;
    if (hf_str_is(step, "::") || hf_str_is(step, "!"))
        return (hf_meaning){HF_IS_PACKAGE, {source}, .package = ""};
    if (step.ptr[0] == '#' && is_numbered) {
        const hf_symbol *symbol = hf_source_symbol(source, number_in(step));
        return symbol ? (hf_meaning){HF_IS_SYMBOL, {source, symbol}, .evidence = "in scope"}
                      : UNKNOWN;
    }
    if (step.ptr[0] == '%' && is_numbered)
        return (size_t)number_in(step) < source->imports.count
                   ? hf_lookup_import(resolver, source, &source->imports.items[number_in(step)])
                   : UNKNOWN;
    return hf_lookup_name(resolver, source, scope, question);
}

static hf_meaning next_step(hf_resolver *resolver, hf_meaning meaning,
                            const hf_question *question) {
    switch (question->name.len > 0 ? question->name.ptr[0] : '?') {
    case '?':
        return UNKNOWN;
    case '(':
        return call(resolver, meaning);
    case '!':
        return as_kind(resolver, meaning, false);
    case '^':
        return as_kind(resolver, meaning, true);
    case '[':
        return element(resolver, meaning);
    case ']':
        meaning.nesting++;
        return meaning;
    default:
        return hf_lookup_member(resolver, meaning, question);
    }
}

/* A name that was not found ends the search. */
static hf_meaning settled(hf_meaning meaning) {
    if (meaning.kind != HF_IS_ABSENT)
        return meaning;
    if (meaning.is_unsure || !meaning.at.source)
        return (hf_meaning){HF_IS_OUTSIDE};
    meaning.kind = HF_IS_MISSING;
    return meaning;
}

hf_meaning hf_lookup_chain(hf_resolver *resolver, const hf_source *source, int scope,
                           const char *chain, const hf_question *last) {
    if (!descend(resolver))
        return UNKNOWN;
    hf_meaning meaning = UNKNOWN;
    hf_str rest = hf_str_of(chain);
    hf_str step;
    while (hf_str_next(&rest, '.', &step)) {
        hf_question question = question_for(step, rest, last, source);
        meaning.among_overloads = false;
        meaning = settled(step.ptr == chain ? first_step(resolver, source, scope, &question)
                                            : next_step(resolver, meaning, &question));
    }
    resolver->depth--;
    return meaning;
}

hf_meaning hf_lookup_import(hf_resolver *resolver, const hf_source *source,
                            const hf_import *import) {
    remembered *memo = hf_memo(resolver, import, 'i', sizeof *memo);
    if (memo->is_started)
        return memo->meaning;
    /* An import that leads back to itself is passed over. */
    *memo = (remembered){true, {HF_IS_ABSENT}};
    hf_question question = {.name = hf_str_of(import->name),
                            .wants = HF_WANTS_CALLABLE,
                            .arguments = HF_ANY_COUNT,
                            .asker = source};
    hf_meaning meaning;
    if (import->module) {
        meaning = settled(hf_modules_of(source)->locate(resolver, source, import));
        if (import->name)
            meaning = settled(hf_lookup_member(resolver, meaning, &question));
    } else {
        question.wants = HF_WANTS_SCOPE;
        meaning = hf_lookup_chain(resolver, source, import->parent, import->name, &question);
    }
    meaning.evidence = "through an import";
    memo->meaning = meaning;
    return meaning;
}
