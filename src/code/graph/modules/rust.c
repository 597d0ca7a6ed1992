/* Where Rust finds crates and modules. */
#include "base/path.h"
#include "code/graph/lookup.h"

#include <string.h>

static hf_meaning first_file(hf_resolver *resolver, const char *folder, const char *names) {
    hf_meaning file = {HF_IS_ABSENT};
    hf_strings list = hf_strings_split(resolver->arena, hf_str_of(names), ' ');
    for (size_t i = 0; file.kind == HF_IS_ABSENT && i < list.count; i++)
        file = hf_lookup_file(resolver, hf_lookup_join(resolver, folder, list.items[i]));
    return file;
}

static bool is_crate_root(hf_resolver *resolver, const char *path) {
    const char *folder = hf_lookup_parent(resolver, path);
    if (hf_str_among(hf_str_of(hf_path_name(path)), "lib.rs main.rs build.rs"))
        return true;
    return hf_ends(folder, "src/bin") ||
           (hf_str_among(hf_str_of(hf_path_name(folder)), "tests examples benches") &&
            hf_lookup_is_file(resolver, hf_lookup_join(resolver, folder, "../Cargo.toml")));
}

static hf_meaning locate(hf_resolver *resolver, const hf_source *source, const hf_import *import) {
    const char *folder = hf_lookup_parent(resolver, source->path);
    if (!is_crate_root(resolver, source->path) && !hf_equal(hf_path_name(source->path), "mod.rs"))
        folder = hf_str_copy(resolver->arena,
                             (hf_str){source->path, strlen(source->path) - strlen(".rs")});
    const hf_symbol *module = hf_source_symbol(source, import->parent);
    hf_str rest = hf_str_of(module ? module->qualified : NULL);
    hf_str name;
    while (hf_str_next(&rest, '.', &name))
        folder = hf_lookup_join(resolver, folder, hf_str_copy(resolver->arena, name));
    return first_file(
        resolver, folder,
        hf_format(resolver->arena, "%s.rs %s/mod.rs", import->module, import->module));
}

static bool declares(const hf_source *source, const char *module) {
    for (size_t i = 0; i < source->imports.count; i++)
        if (hf_equal(source->imports.items[i].module, module))
            return true;
    return false;
}

static hf_meaning parent_file(hf_resolver *resolver, const hf_source *source) {
    hf_meaning *parent = hf_memo(resolver, source, 'p', sizeof *parent);
    if (parent->kind != HF_IS_ABSENT)
        return *parent;
    const char *own =
        hf_equal(hf_path_name(source->path), "mod.rs")
            ? hf_lookup_parent(resolver, source->path)
            : hf_str_copy(resolver->arena,
                          (hf_str){source->path, strlen(source->path) - strlen(".rs")});
    const char *folder = hf_lookup_parent(resolver, own);
    *parent = hf_lookup_file(resolver, folder ? hf_format(resolver->arena, "%s.rs", folder) : NULL);
    if (parent->kind == HF_IS_ABSENT)
        *parent = first_file(resolver, folder, "mod.rs lib.rs");
    if (parent->kind != HF_IS_FILE || !declares(parent->at.source, hf_path_name(own))) {
        hf_meaning program = first_file(resolver, folder, "main.rs");
        *parent = program.kind == HF_IS_FILE ? program : *parent;
    }
    if (parent->kind != HF_IS_FILE || is_crate_root(resolver, source->path))
        *parent = (hf_meaning){HF_IS_OUTSIDE};
    return *parent;
}

static hf_meaning module_around(const hf_source *source, int scope) {
    const hf_symbol *symbol = hf_source_symbol(source, scope);
    while (symbol && symbol->kind != HF_SYMBOL_MODULE)
        symbol = hf_source_symbol(source, symbol->parent);
    return (hf_meaning){symbol ? HF_IS_SYMBOL : HF_IS_FILE, {source, symbol}};
}

static hf_meaning parent_module(hf_resolver *resolver, hf_definition module) {
    return module.symbol ? module_around(module.source, module.symbol->parent)
                         : parent_file(resolver, module.source);
}

static hf_meaning crate_root(hf_resolver *resolver, const hf_source *source) {
    hf_meaning module = {HF_IS_FILE, {source}};
    while (module.at.source && !is_crate_root(resolver, module.at.source->path))
        module = parent_file(resolver, module.at.source);
    return module;
}

/* The names of the package and its library, as code spells them. */
static const hf_strings *crate_names(hf_resolver *resolver, const char *manifest) {
    const char *text = hf_lookup_text(resolver, manifest);
    hf_strings *names = hf_memo(resolver, text, 'n', sizeof *names);
    if (!text || names->count > 0)
        return names;
    hf_strings_add(resolver->arena, names, "");
    const hf_source *source = hf_source_parse(resolver->arena, manifest, hf_str_of(text), 1000);
    HF_EACH_NAMESAKE (key, source, hf_str_of("name")) {
        if (!hf_str_among(hf_str_of(key->qualified), "package.name lib.name"))
            continue;
        hf_str quoted = hf_node_text(ts_node_named_child(key->node, 1), source->text);
        char *name = hf_str_copy(resolver->arena, hf_str_slice(quoted, 1, quoted.len - 1));
        for (char *dash = name; (dash = strchr(dash, '-'));)
            *dash = '_';
        hf_strings_add(resolver->arena, names, name);
    }
    return names;
}

static hf_meaning crate_named(hf_resolver *resolver, const hf_source *source, hf_str name) {
    hf_strings *manifests = hf_memo(resolver, source, 'm', sizeof *manifests);
    if (manifests->count == 0) {
        for (const char *folder = hf_lookup_parent(resolver, source->path); folder;
             folder = hf_lookup_parent(resolver, folder))
            hf_strings_add(resolver->arena, manifests,
                           hf_lookup_join(resolver, folder, "Cargo.toml"));
    }
    hf_strings lists[] = {*manifests, hf_lookup_ending(resolver, "Cargo.toml")};
    const char *wanted = hf_str_copy(resolver->arena, name);
    for (size_t list = 0; list < HF_COUNT(lists); list++)
        for (size_t i = 0; i < lists[list].count; i++)
            if (hf_strings_contain(crate_names(resolver, lists[list].items[i]), wanted))
                return first_file(resolver, hf_lookup_parent(resolver, lists[list].items[i]),
                                  "src/lib.rs lib.rs");
    return (hf_meaning){HF_IS_OUTSIDE};
}

/* In the 2015 edition a `use` starts at the crate's root. */
static bool is_first_edition(hf_resolver *resolver, const hf_source *source) {
    const char *manifest = NULL;
    for (const char *folder = hf_lookup_parent(resolver, source->path); folder && !manifest;
         folder = hf_lookup_parent(resolver, folder))
        manifest = hf_lookup_text(resolver, hf_lookup_join(resolver, folder, "Cargo.toml"));
    return manifest && !hf_contains(manifest, "edition");
}

static hf_meaning global(hf_resolver *resolver, const hf_source *source, int scope,
                         const hf_question *question) {
    hf_meaning module = module_around(source, scope);
    if (hf_str_is(question->name, "self"))
        return module;
    if (hf_str_is(question->name, "super"))
        return parent_module(resolver, module.at);
    if (hf_str_is(question->name, "crate"))
        return crate_root(resolver, source);
    if (question->wants == HF_WANTS_SCOPE && is_first_edition(resolver, source)) {
        hf_meaning found = hf_lookup_member(resolver, crate_root(resolver, source), question);
        if (found.kind >= HF_IS_FILE)
            return found;
    }
    if (question->wants == HF_WANTS_SCOPE && !hf_is_upper(question->name.ptr[0]))
        return crate_named(resolver, source, question->name);
    bool may_be_prelude =
        hf_is_upper(question->name.ptr[0]) ||
        hf_str_among(question->name, "drop size_of size_of_val align_of align_of_val");
    return (hf_meaning){HF_IS_ABSENT, module.at,
                        .is_unsure = may_be_prelude || question->arguments == HF_ANY_COUNT};
}

static hf_meaning find_macro(hf_resolver *resolver, const hf_source *asker, hf_str name) {
    hf_meaning found = {HF_IS_OUTSIDE};
    hf_strings paths = hf_lookup_defining(resolver, name);
    for (size_t i = 0; i <= paths.count; i++) {
        const hf_source *source = i == 0 ? asker : hf_resolver_source(resolver, paths.items[i - 1]);
        if (!source || hf_modules_of(source) != &hf_rust_modules)
            continue;
        HF_EACH_NAMESAKE (symbol, source, name)
            if (symbol->kind == HF_SYMBOL_MACRO)
                found = (hf_meaning){HF_IS_SYMBOL,
                                     {source, symbol},
                                     .is_unsure = found.kind == HF_IS_SYMBOL ||
                                                  crate_root(resolver, source).at.source !=
                                                      crate_root(resolver, asker).at.source,
                                     .evidence = "the crate's macro of that name"};
        if (i == 0 && found.kind == HF_IS_SYMBOL)
            break;
    }
    return found;
}

static hf_meaning member(hf_resolver *resolver, hf_meaning holder, const hf_question *question) {
    if (holder.kind == HF_IS_PACKAGE)
        return find_macro(resolver, holder.at.source, question->name);
    if (hf_str_is(question->name, "super"))
        return parent_module(resolver, holder.at);
    return hf_lookup_in_scope(resolver, holder.at.source, hf_index_of(holder.at), question, true);
}

static hf_strings extending(hf_resolver *resolver, hf_definition type, hf_str name) {
    (void)type;
    return hf_lookup_defining(resolver, name);
}

const hf_module_system hf_rust_modules = {
    "rust", locate, global, member, extending, .separates_methods = true, .closes_modules = true};
