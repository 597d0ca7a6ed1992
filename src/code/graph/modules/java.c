/* Where Java finds packages and classes. */
#include "code/graph/lookup.h"

#include <stdio.h>
#include <string.h>

static const char *as_path(hf_resolver *resolver, const char *package) {
    char *path = hf_copy(resolver->arena, hf_or(package, ""));
    for (char *dot = path; (dot = strchr(dot, '.'));)
        *dot = '/';
    return path;
}

static void collect(hf_resolver *resolver, const char *path, const char *package, hf_str name,
                    hf_definitions *found) {
    const hf_source *source = hf_resolver_source(resolver, path);
    if (source && hf_modules_of(source) == &hf_java_modules &&
        hf_equal(hf_or(source->package, ""), package))
        hf_lookup_collect(resolver, source, HF_NO_SYMBOL, name, found);
}

static const char *source_root(hf_resolver *resolver, const hf_source *source) {
    const char *root = hf_lookup_parent(resolver, source->path);
    hf_str rest = hf_str_of(source->package);
    hf_str piece;
    while (hf_str_next(&rest, '.', &piece))
        root = hf_lookup_parent(resolver, root);
    return root;
}

static hf_meaning find_class(hf_resolver *resolver, const hf_source *asker, const char *package,
                             hf_str name) {
    const char *file = hf_format(resolver->arena, "%.*s.java", HF_STR_ARG(name));
    const char *tail = hf_lookup_join(resolver, as_path(resolver, package), file);
    const char *root = source_root(resolver, asker);
    const char *tried[] = {
        hf_lookup_join(resolver, hf_lookup_parent(resolver, asker->path), file),
        hf_lookup_join(resolver, root, tail),
        hf_lookup_join(resolver, hf_lookup_join(resolver, root, "../../main/java"), tail)};
    hf_definitions found = {0};
    for (size_t i = 0; found.count == 0 && i < HF_COUNT(tried); i++)
        collect(resolver, tried[i], package, name, &found);
    hf_strings paths = found.count == 0 ? hf_lookup_defining(resolver, name) : (hf_strings){0};
    for (size_t i = 0; i < paths.count; i++)
        collect(resolver, paths.items[i], package, name, &found);
    return hf_lookup_choose(resolver, found, &(hf_question){.wants = HF_WANTS_TYPE},
                            "in the package");
}

static hf_meaning class_in(hf_resolver *resolver, const hf_source *asker, const char *package,
                           hf_str name) {
    if (!hf_is_upper(name.ptr[0]))
        return (hf_meaning){HF_IS_ABSENT};
    hf_map *known = hf_memo(resolver, asker, 'c', sizeof *known);
    char key[512];
    snprintf(key, sizeof key, "%s %.*s", package, HF_STR_ARG(name));
    hf_meaning *found = hf_map_get(known, hf_str_of(key));
    if (!found) {
        found = HF_NEW(resolver->arena, hf_meaning, 1);
        *found = find_class(resolver, asker, package, name);
        *hf_map_entry(resolver->arena, known, hf_str_of(hf_copy(resolver->arena, key))) = found;
    }
    return *found;
}

static hf_meaning member(hf_resolver *resolver, hf_meaning holder, const hf_question *question) {
    if (hf_is_upper(question->name.ptr[0]))
        return class_in(resolver, holder.at.source, holder.package, question->name);
    if (question->wants == HF_WANTS_CALLABLE)
        return (hf_meaning){HF_IS_ABSENT};
    holder.package = hf_format(resolver->arena, "%s%s%.*s", holder.package,
                               holder.package[0] ? "." : "", HF_STR_ARG(question->name));
    return holder;
}

static hf_meaning locate(hf_resolver *resolver, const hf_source *source, const hf_import *import) {
    hf_meaning meaning = {HF_IS_PACKAGE, {source}, ""};
    hf_question question = {.wants = HF_WANTS_SCOPE};
    hf_str rest = hf_str_of(import->module);
    while (hf_str_next(&rest, '.', &question.name) && question.name.len > 0)
        meaning = hf_lookup_member(resolver, meaning, &question);
    return meaning;
}

static hf_meaning global(hf_resolver *resolver, const hf_source *source, int scope,
                         const hf_question *question) {
    hf_meaning found = class_in(resolver, source, hf_or(source->package, ""), question->name);
    if (found.kind != HF_IS_ABSENT || hf_is_upper(question->name.ptr[0]))
        return found;
    if (question->wants != HF_WANTS_CALLABLE)
        return member(resolver, (hf_meaning){HF_IS_PACKAGE, {source}, ""}, question);
    const hf_symbol *type = hf_source_symbol(source, scope);
    while (type && !hf_symbol_is_type(type))
        type = hf_source_symbol(source, type->parent);
    return (hf_meaning){HF_IS_ABSENT, {source, type}};
}

const hf_module_system hf_java_modules = {"java",
                                          locate,
                                          global,
                                          member,
                                          .has_implicit_this = true,
                                          .has_overloads = true,
                                          .separates_methods = true};
