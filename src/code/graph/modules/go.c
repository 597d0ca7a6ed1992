/* Where Go finds packages: a folder each, named below the path in go.mod. */
#include "code/graph/lookup.h"
#include "code/words.h"

#include <string.h>

static const char *folder_in_module(hf_resolver *resolver, const char *manifest, const char *path) {
    hf_str rest = hf_str_of(hf_lookup_text(resolver, manifest));
    hf_str line;
    while (hf_str_next_line(&rest, &line)) {
        hf_str name;
        if (!hf_str_starts(line, "module "))
            continue;
        line = hf_str_trim(hf_str_from(line, strlen("module ")));
        hf_str_next(&line, ' ', &name);
        /* The standard library's packages have no prefix. */
        size_t length = hf_str_is(name, "std") ? 0 : name.len;
        if (length > 0 &&
            (strncmp(path, name.ptr, length) != 0 || (path[length] && path[length] != '/')))
            return NULL;
        const char *folder = hf_lookup_join(resolver, hf_lookup_parent(resolver, manifest),
                                            path + length + (path[length] == '/'));
        return hf_lookup_is_folder(resolver, folder) ? folder : NULL;
    }
    return NULL;
}

static hf_meaning locate(hf_resolver *resolver, const hf_source *source, const hf_import *import) {
    const char *found = NULL;
    for (const char *folder = hf_lookup_parent(resolver, source->path); folder && !found;
         folder = hf_lookup_parent(resolver, folder))
        found =
            folder_in_module(resolver, hf_lookup_join(resolver, folder, "go.mod"), import->module);
    hf_strings manifests = hf_lookup_ending(resolver, "go.mod");
    for (size_t i = 0; !found && i < manifests.count; i++)
        found = folder_in_module(resolver, manifests.items[i], import->module);
    return (hf_meaning){found ? HF_IS_PACKAGE : HF_IS_OUTSIDE, {source}, found};
}

/* `insider` is a file of the package itself, or NULL for an importer. */
static hf_meaning in_package(hf_resolver *resolver, hf_meaning package, const hf_source *insider,
                             const hf_question *question) {
    hf_definitions found = {0};
    bool sees_tests = hf_ends(package.at.source->path, "_test.go");
    hf_strings paths = hf_lookup_in_folder(resolver, package.package, ".go", question->name);
    for (size_t i = 0; i < paths.count; i++) {
        const hf_source *source = hf_resolver_source(resolver, paths.items[i]);
        package.is_unsure |= !source || source->has_errors;
        if (!source || (!sees_tests && hf_ends(source->path, "_test.go")))
            continue;
        if (insider ? hf_equal(source->package, insider->package)
                    : !hf_equal(source->package, "main") && !hf_ends(source->package, "_test"))
            hf_lookup_collect(resolver, source, HF_NO_SYMBOL, question->name, &found);
    }
    hf_meaning meaning = hf_lookup_choose(resolver, found, question, "in the package");
    package.kind = HF_IS_ABSENT;
    return meaning.kind == HF_IS_ABSENT ? package : meaning;
}

static hf_meaning member(hf_resolver *resolver, hf_meaning holder, const hf_question *question) {
    return in_package(resolver, holder, NULL, question);
}

static hf_meaning global(hf_resolver *resolver, const hf_source *source, int scope,
                         const hf_question *question) {
    (void)scope;
    bool is_builtin = hf_code_word("go-builtins", question->name);
    if (is_builtin && !resolver->provider)
        return (hf_meaning){HF_IS_OUTSIDE};
    hf_meaning package = {HF_IS_PACKAGE, {source}, hf_lookup_parent(resolver, source->path)};
    hf_meaning found = in_package(resolver, package, source, question);
    found.is_unsure |= found.kind == HF_IS_ABSENT && is_builtin;
    return found;
}

static hf_strings extending(hf_resolver *resolver, hf_definition type, hf_str name) {
    return hf_lookup_in_folder(resolver, hf_lookup_parent(resolver, type.source->path), ".go",
                               name);
}

const hf_module_system hf_go_modules = {"go", locate, global, member, extending};
