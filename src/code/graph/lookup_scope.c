/* Finding a name in scopes, imports and types. */
#include "code/graph/lookup.h"

#include <string.h>

enum {
    MAX_GENERATIONS = 5
};

void hf_lookup_collect(hf_resolver *resolver, const hf_source *source, int parent, hf_str name,
                       hf_definitions *found) {
    HF_EACH_NAMESAKE (symbol, source, name) {
        int holder = symbol->parent;
        while (holder != parent && holder != HF_NO_SYMBOL &&
               (source->symbols.items[holder].flags & HF_SYMBOL_TRANSPARENT))
            holder = source->symbols.items[holder].parent;
        if (holder == parent && !symbol->owner && !(symbol->flags & HF_SYMBOL_LOCAL) &&
            symbol->kind < HF_SYMBOL_KEY)
            *HF_PUSH(resolver->arena, found) = (hf_definition){source, symbol};
    }
}

/* Where a static import or a `use` ends in overloads, the call picks among them. */
static hf_meaning through_import(hf_resolver *resolver, const hf_source *source,
                                 const hf_import *import, const hf_question *question) {
    hf_meaning meaning = hf_lookup_import(resolver, source, import);
    const hf_module_system *system = hf_modules_of(source);
    if (meaning.kind == HF_IS_FILE && system == &hf_rust_modules &&
        question->wants == HF_WANTS_CALLABLE)
        return (hf_meaning){HF_IS_ABSENT};
    if (meaning.kind != HF_IS_SYMBOL || !(system->has_overloads || system->separates_methods))
        return meaning;
    hf_definitions overloads = {0};
    const hf_symbol *symbol = meaning.at.symbol;
    hf_lookup_collect(resolver, meaning.at.source, symbol->parent, hf_str_of(symbol->name),
                      &overloads);
    return overloads.count > 1 ? hf_lookup_choose(resolver, overloads, question, meaning.evidence)
                               : meaning;
}

static hf_meaning through_wildcard(hf_resolver *resolver, const hf_source *source,
                                   const hf_import *import, const hf_question *question) {
    struct {
        bool is_busy;
        hf_str lacked; /* Wildcards form diamonds: search each once for a name. */
        unsigned wanted;
        bool was_unsure;
    } *memo = hf_memo(resolver, import, 'w', sizeof *memo);
    if (memo->is_busy ||
        (memo->lacked.ptr == question->name.ptr && memo->wanted == question->wants &&
         memo->lacked.len == question->name.len))
        return (hf_meaning){HF_IS_ABSENT, .is_unsure = memo->was_unsure};
    memo->is_busy = true;
    hf_meaning module = hf_lookup_import(resolver, source, import);
    hf_meaning meaning = hf_lookup_member(resolver, module, question);
    memo->is_busy = false;
    if (meaning.kind == HF_IS_SYMBOL || meaning.kind == HF_IS_FILE) {
        meaning.evidence = "through a wildcard import";
        return meaning;
    }
    memo->lacked = question->name;
    memo->wanted = question->wants;
    memo->was_unsure = meaning.kind != HF_IS_ABSENT || meaning.is_unsure;
    return (hf_meaning){HF_IS_ABSENT, .is_unsure = memo->was_unsure};
}

static bool is_visible(const hf_source *source, const hf_import *import, int scope,
                       bool from_outside) {
    bool is_export = import->flags & HF_IMPORT_EXPORT_ONLY;
    if (import->parent != scope || (import->module && hf_modules_of(source) == &hf_c_modules))
        return false;
    return hf_modules_of(source) == &hf_javascript_modules ? is_export == from_outside : true;
}

static hf_meaning in_named_imports(hf_resolver *resolver, const hf_source *source, int scope,
                                   const hf_question *question, bool from_outside) {
    hf_meaning found = {HF_IS_ABSENT};
    for (size_t i = 0; i < source->imports.count; i++) {
        const hf_import *import = &source->imports.items[i];
        if (!import->local || import->local[0] != question->name.ptr[0] ||
            !hf_str_is(question->name, import->local) ||
            !is_visible(source, import, scope, from_outside))
            continue;
        hf_meaning meaning = through_import(resolver, source, import, question);
        if (found.kind < HF_IS_FILE && meaning.kind > found.kind)
            found = meaning;
        else if (meaning.kind == found.kind && meaning.kind >= HF_IS_FILE &&
                 (meaning.at.source != found.at.source || meaning.at.symbol != found.at.symbol))
            found.is_unsure = true;
    }
    return found;
}

static hf_meaning in_wildcards(hf_resolver *resolver, const hf_source *source, int scope,
                               const hf_question *question, bool from_outside) {
    hf_meaning found = {HF_IS_ABSENT,
                        {source, hf_source_symbol(source, scope)},
                        .is_unsure = source->is_open || source->has_errors};
    /* A later one overrides an earlier one. */
    for (size_t i = source->imports.count; i > 0; i--) {
        const hf_import *import = &source->imports.items[i - 1];
        if (!(import->flags & HF_IMPORT_ALL) || !is_visible(source, import, scope, from_outside))
            continue;
        hf_meaning meaning = through_wildcard(resolver, source, import, question);
        if (meaning.kind != HF_IS_ABSENT)
            return meaning;
        found.is_unsure |= meaning.is_unsure;
    }
    return found;
}

hf_meaning hf_lookup_in_imports(hf_resolver *resolver, const hf_source *source, int scope,
                                const hf_question *question, bool from_outside) {
    hf_meaning meaning = in_named_imports(resolver, source, scope, question, from_outside);
    return meaning.kind != HF_IS_ABSENT
               ? meaning
               : in_wildcards(resolver, source, scope, question, from_outside);
}

static hf_meaning in_definitions(hf_resolver *resolver, const hf_source *source, int scope,
                                 const hf_question *question) {
    hf_definitions found = {0};
    hf_lookup_collect(resolver, source, scope, question->name, &found);
    return hf_lookup_choose(resolver, found, question, "in scope");
}

hf_meaning hf_lookup_in_scope(hf_resolver *resolver, const hf_source *source, int scope,
                              const hf_question *question, bool from_outside) {
    hf_meaning defined = in_definitions(resolver, source, scope, question);
    if (defined.kind != HF_IS_ABSENT && hf_symbol_is_callable(defined.at.symbol) &&
        question->wants != HF_WANTS_SCOPE)
        return defined;
    /* `except ImportError: name = None` is only a fallback, and a Rust module may share its name
     * with a function. */
    hf_meaning imported = in_named_imports(resolver, source, scope, question, from_outside);
    if (imported.kind >= HF_IS_FILE &&
        (defined.kind == HF_IS_ABSENT || !hf_symbol_is_type(defined.at.symbol)))
        return imported;
    if (defined.kind != HF_IS_ABSENT)
        return defined;
    return imported.kind != HF_IS_ABSENT
               ? imported
               : in_wildcards(resolver, source, scope, question, from_outside);
}

static hf_meaning owner_of(hf_resolver *resolver, hf_definition member) {
    struct {
        bool is_started;
        hf_meaning meaning;
    } *memo = hf_memo(resolver, member.symbol, 'o', sizeof *memo);
    if (!memo->is_started) {
        memo->is_started = true;
        memo->meaning =
            hf_lookup_chain(resolver, member.source, member.symbol->parent, member.symbol->owner,
                            &(hf_question){.wants = HF_WANTS_SCOPE});
    }
    return memo->meaning;
}

static hf_meaning in_enclosing(hf_resolver *resolver, hf_definition scope, bool sees_class,
                               const hf_question *question) {
    const hf_module_system *system = hf_modules_of(scope.source);
    const hf_symbol *symbol = scope.symbol;
    if (system->has_implicit_this && hf_symbol_is_type(symbol))
        return hf_lookup_in_type(resolver, scope, question, false);
    if (symbol->kind == HF_SYMBOL_MODULE ? !system->spans_files
                                         : sees_class && hf_symbol_is_type(symbol))
        return hf_lookup_in_scope(resolver, scope.source, hf_index_of(scope), question, false);
    hf_meaning meaning =
        hf_lookup_in_imports(resolver, scope.source, hf_index_of(scope), question, false);
    if (meaning.kind != HF_IS_ABSENT || !system->has_implicit_this || !symbol->owner)
        return meaning;
    hf_meaning owner = owner_of(resolver, scope);
    if (owner.kind != HF_IS_SYMBOL)
        return (hf_meaning){HF_IS_ABSENT, .is_unsure = true};
    meaning = hf_lookup_in_type(resolver, owner.at, question, false);
    meaning.is_unsure |= owner.is_unsure;
    return meaning;
}

hf_meaning hf_lookup_name(hf_resolver *resolver, const hf_source *source, int scope,
                          const hf_question *question) {
    const hf_module_system *system = hf_modules_of(source);
    bool is_unsure = false;
    bool sees_top = !system->spans_files;
    bool sees_class = system == &hf_python_modules;
    for (const hf_symbol *symbol = hf_source_symbol(source, scope); symbol;
         symbol = hf_source_symbol(source, symbol->parent)) {
        /* In Python `name = name` in a class reads the outer one. */
        sees_class &= !hf_symbol_is_callable(symbol) && !hf_str_is(question->name, symbol->name);
        hf_meaning meaning =
            in_enclosing(resolver, (hf_definition){source, symbol}, sees_class, question);
        if (meaning.kind != HF_IS_ABSENT)
            return meaning;
        is_unsure |= meaning.is_unsure;
        sees_class &= !hf_symbol_is_type(symbol);
        if (symbol->kind == HF_SYMBOL_MODULE && system->closes_modules) {
            sees_top = false;
            break;
        }
    }
    hf_meaning meaning = {HF_IS_ABSENT};
    if (sees_top)
        meaning = hf_lookup_in_scope(resolver, source, HF_NO_SYMBOL, question, false);
    if (meaning.kind != HF_IS_ABSENT)
        return meaning;
    is_unsure |= meaning.is_unsure;
    meaning = system->global ? system->global(resolver, source, scope, question)
                             : (hf_meaning){HF_IS_OUTSIDE};
    meaning.is_unsure |= meaning.kind == HF_IS_ABSENT && is_unsure;
    return meaning;
}

static void collect_outside_members(hf_resolver *resolver, const hf_source *source,
                                    hf_definition type, hf_str name, hf_definitions *found) {
    HF_EACH_NAMESAKE (symbol, source, name) {
        /* Most namesakes belong to other types, which their names tell. */
        if (!symbol->owner ||
            (symbol->owner[0] != '#' && !hf_ends(symbol->owner, type.symbol->name)))
            continue;
        hf_definition member = {source, symbol};
        hf_meaning owner = owner_of(resolver, member);
        /* A type may have a version for each platform, and the method belongs to them all. */
        bool is_same_place =
            owner.at.source == type.source ||
            (owner.is_unsure && owner.kind == HF_IS_SYMBOL && type.source->package &&
             hf_equal(source->package, type.source->package));
        if (owner.kind == HF_IS_SYMBOL && is_same_place &&
            hf_equal(owner.at.symbol->qualified, type.symbol->qualified))
            *HF_PUSH(resolver->arena, found) = member;
    }
}

hf_definitions hf_lookup_own_members(hf_resolver *resolver, hf_definition type,
                                     const hf_question *question) {
    const hf_module_system *system = hf_modules_of(type.source);
    hf_definitions found = {0};
    hf_lookup_collect(resolver, type.source, hf_index_of(type), question->name, &found);
    collect_outside_members(resolver, type.source, type, question->name, &found);
    if (question->asker && question->asker != type.source)
        collect_outside_members(resolver, question->asker, type, question->name, &found);
    bool is_complete = found.count > 0;
    for (size_t i = 0; i < found.count; i++) {
        const hf_symbol *member = found.items[i].symbol;
        is_complete &= !(member->flags & HF_SYMBOL_DECLARED) &&
                       (question->wants != HF_WANTS_CALLABLE || hf_symbol_is_callable(member));
    }
    if (is_complete || !system->extending)
        return found;
    hf_strings paths = system->extending(resolver, type, question->name);
    for (size_t i = 0; i < paths.count; i++) {
        const hf_source *other = hf_resolver_source(resolver, paths.items[i]);
        if (other && other != type.source && other != question->asker &&
            hf_modules_of(other) == system)
            collect_outside_members(resolver, other, type, question->name, &found);
    }
    return found;
}

typedef struct {
    bool is_started;
    bool is_busy;
    HF_LIST(hf_meaning) list;
} known_bases;

static known_bases *bases_of(hf_resolver *resolver, hf_definition type) {
    known_bases *bases = hf_memo(resolver, type.symbol, 'b', sizeof *bases);
    if (bases->is_started)
        return bases;
    bases->is_started = true;
    hf_strings chains = hf_strings_split(resolver->arena, hf_str_of(type.symbol->bases), ' ');
    for (size_t i = 0; i < chains.count; i++) {
        hf_meaning base = hf_lookup_chain(resolver, type.source, type.symbol->parent,
                                          chains.items[i], &(hf_question){.wants = HF_WANTS_TYPE});
        *HF_PUSH(resolver->arena, &bases->list) = base;
    }
    if (type.symbol->kind == HF_SYMBOL_TYPE) {
        hf_meaning meant = hf_lookup_value(resolver, type);
        *HF_PUSH(resolver->arena, &bases->list) = meant;
    }
    return bases;
}

hf_meaning hf_lookup_first_base(hf_resolver *resolver, hf_definition type) {
    const known_bases *bases = bases_of(resolver, type);
    return bases->list.count > 0 ? bases->list.items[0] : (hf_meaning){HF_IS_OUTSIDE};
}

static bool derives_from(hf_resolver *resolver, hf_definition type, const hf_symbol *base,
                         int depth) {
    const known_bases *bases = type.symbol && depth > 0 ? bases_of(resolver, type) : NULL;
    for (size_t i = 0; bases && i < bases->list.count; i++) {
        const hf_meaning *parent = &bases->list.items[i];
        if (parent->kind == HF_IS_SYMBOL &&
            (parent->at.symbol == base || derives_from(resolver, parent->at, base, depth - 1)))
            return true;
    }
    return false;
}

static bool overrides(hf_resolver *resolver, hf_definition member, hf_definition other) {
    hf_definition holder = {member.source, hf_source_symbol(member.source, member.symbol->parent)};
    return derives_from(resolver, holder, hf_source_symbol(other.source, other.symbol->parent),
                        MAX_GENERATIONS);
}

static hf_meaning in_bases(hf_resolver *resolver, hf_definition type, const hf_question *question) {
    const hf_symbol *symbol = type.symbol;
    hf_meaning found = {HF_IS_ABSENT, type,
                        .is_unsure = symbol->kind != HF_SYMBOL_CLASS ||
                                     (symbol->flags & (HF_SYMBOL_OPEN | HF_SYMBOL_BROKEN))};
    if (!symbol->bases && symbol->kind != HF_SYMBOL_TYPE)
        return found;
    known_bases *bases = bases_of(resolver, type);
    if (bases->is_busy)
        return (hf_meaning){HF_IS_ABSENT, .is_unsure = true};
    bases->is_busy = true;
    for (size_t i = 0; i < bases->list.count; i++) {
        hf_meaning meaning = hf_lookup_member(resolver, bases->list.items[i], question);
        if (meaning.kind != HF_IS_SYMBOL || meaning.awaits_call)
            found.is_unsure |=
                found.kind == HF_IS_ABSENT && (meaning.kind != HF_IS_ABSENT || meaning.is_unsure);
        else if (found.kind == HF_IS_ABSENT || overrides(resolver, meaning.at, found.at))
            found = meaning;
    }
    bases->is_busy = false;
    found.evidence = "inherited by the receiver's type";
    return found;
}

hf_meaning hf_lookup_in_type(hf_resolver *resolver, hf_definition type, const hf_question *question,
                             bool skips_own) {
    hf_meaning own = {HF_IS_ABSENT};
    /* A constructor does not hide its class. */
    bool is_constructor = hf_modules_of(type.source)->has_implicit_this &&
                          hf_str_is(question->name, type.symbol->name);
    if (is_constructor)
        return (hf_meaning){HF_IS_SYMBOL, type, .evidence = "in scope"};
    if (!skips_own)
        own = hf_lookup_choose(resolver, hf_lookup_own_members(resolver, type, question), question,
                               "a member of the receiver's type");
    bool may_be_inherited =
        own.kind == HF_IS_ABSENT ||
        ((own.at.symbol->flags & HF_SYMBOL_IMPLICIT) && question->wants == HF_WANTS_VALUE);
    hf_meaning inherited = may_be_inherited ? in_bases(resolver, type, question) : own;
    return own.kind == HF_IS_ABSENT || inherited.kind == HF_IS_SYMBOL ? inherited : own;
}

bool hf_resolve_may_override(hf_resolver *resolver, hf_definition method, hf_definition declared) {
    const hf_symbol *base = hf_source_symbol(declared.source, declared.symbol->parent);
    if (!base || method.symbol->kind != HF_SYMBOL_METHOD ||
        (method.symbol->flags & HF_SYMBOL_CONSTRUCTOR) ||
        !hf_equal(method.symbol->name, declared.symbol->name))
        return false;
    /* A Go type does not say which interfaces it implements. */
    if (hf_modules_of(method.source) == &hf_go_modules)
        return base->kind == HF_SYMBOL_INTERFACE &&
               method.symbol->max_arguments == declared.symbol->max_arguments;
    return method.symbol->owner
               ? derives_from(resolver, owner_of(resolver, method).at, base, MAX_GENERATIONS)
               : overrides(resolver, method, declared);
}
