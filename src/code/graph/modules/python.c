/* Where Python finds modules. */
#include "code/graph/lookup.h"
#include "code/words.h"

#include <string.h>

/* `stem` is a path without ".py". */
static hf_meaning module_at(hf_resolver *resolver, const hf_source *asker, const char *stem) {
    static const char *const ENDINGS[] = {"/__init__.py", ".py", "/__init__.pyi", ".pyi"};
    for (size_t i = 0; stem && i < HF_COUNT(ENDINGS); i++) {
        const char *path = hf_format(resolver->arena, "%s%s", stem, ENDINGS[i]);
        hf_meaning file = hf_lookup_file(resolver, path + (path[0] == '/'));
        if (file.kind != HF_IS_ABSENT)
            return file;
    }
    if (hf_lookup_is_folder(resolver, stem))
        return (hf_meaning){HF_IS_PACKAGE, {asker}, stem};
    return (hf_meaning){HF_IS_ABSENT};
}

static bool is_package(hf_resolver *resolver, const char *folder) {
    return hf_lookup_is_file(resolver, hf_lookup_join(resolver, folder, "__init__.py"));
}

/* The one top-level package of this path elsewhere in the project, as in a monorepo. */
static hf_meaning far_package(hf_resolver *resolver, const hf_source *source, const char *path) {
    int top = (int)strcspn(path, "/");
    hf_strings found =
        hf_lookup_ending(resolver, hf_format(resolver->arena, "%.*s/__init__.py", top, path));
    const char *root = NULL;
    for (size_t i = 0; i < found.count; i++) {
        const char *folder = hf_lookup_parent(resolver, hf_lookup_parent(resolver, found.items[i]));
        if (is_package(resolver, folder))
            continue;
        if (root)
            return (hf_meaning){HF_IS_ABSENT};
        root = folder;
    }
    return module_at(resolver, source, hf_lookup_join(resolver, root, path));
}

static hf_meaning locate(hf_resolver *resolver, const hf_source *source, const hf_import *import) {
    size_t dots = strspn(import->module, ".");
    char *path = hf_copy(resolver->arena, import->module + dots);
    for (char *dot = path; (dot = strchr(dot, '.'));)
        *dot = '/';
    const char *folder = hf_lookup_parent(resolver, source->path);
    for (size_t i = 1; i < dots; i++)
        folder = hf_lookup_parent(resolver, folder);
    if (dots > 0)
        return module_at(resolver, source, hf_lookup_join(resolver, folder, path));

    hf_meaning best = {HF_IS_ABSENT};
    for (; folder; folder = hf_lookup_parent(resolver, folder)) {
        static const char *const ROOTS[] = {".", "src", "lib"};
        for (size_t i = 0; i < HF_COUNT(ROOTS); i++) {
            const char *root = hf_lookup_join(resolver, folder, ROOTS[i]);
            if (!hf_lookup_is_folder(resolver, root) || (root[0] && is_package(resolver, root)))
                continue;
            hf_meaning found = module_at(resolver, source, hf_lookup_join(resolver, root, path));
            if (found.kind == HF_IS_FILE &&
                (found.at.source != source || hf_ends(source->path, "__init__.py")))
                return found;
            if (found.kind == HF_IS_PACKAGE && best.kind == HF_IS_ABSENT)
                best = found;
        }
    }
    /* The project's folder may itself be the package. */
    const char *own_name = strrchr(resolver->req->project.root, '/') + 1;
    size_t top = strcspn(path, "/");
    if (is_package(resolver, "") && hf_str_is((hf_str){path, top}, own_name))
        return module_at(resolver, source, path + top + (path[top] == '/'));
    hf_meaning far = far_package(resolver, source, path);
    return far.kind == HF_IS_FILE ? far : best;
}

static bool has_native_module(hf_resolver *resolver, const char *folder, hf_str name) {
    hf_strings files = hf_lookup_in_folder(resolver, folder, "", hf_str_of(NULL));
    const char *stem =
        hf_lookup_join(resolver, folder, hf_format(resolver->arena, "%.*s.", HF_STR_ARG(name)));
    for (size_t i = 0; i < files.count; i++)
        if (hf_starts(files.items[i], stem))
            return true;
    return false;
}

static hf_meaning member(hf_resolver *resolver, hf_meaning holder, const hf_question *question) {
    const hf_source *source = holder.at.source;
    const char *folder = holder.package;
    hf_meaning found = {HF_IS_ABSENT};
    if (holder.kind == HF_IS_FILE) {
        found = hf_lookup_in_scope(resolver, source, HF_NO_SYMBOL, question, true);
        found.evidence = "in the imported module";
        if (found.kind != HF_IS_ABSENT || !hf_contains(source->path, "__init__.py"))
            return found;
        folder = hf_lookup_parent(resolver, source->path);
    }
    const char *stem =
        hf_lookup_join(resolver, folder, hf_str_copy(resolver->arena, question->name));
    hf_meaning submodule = module_at(resolver, source, stem);
    if (submodule.kind != HF_IS_ABSENT)
        return submodule;
    found.is_unsure |= has_native_module(resolver, folder, question->name);
    return found;
}

static hf_meaning global(hf_resolver *resolver, const hf_source *source, int scope,
                         const hf_question *question) {
    (void)resolver;
    (void)scope;
    /* Built-in exceptions are capitalised, and gettext installs `_`. */
    char first = question->name.ptr[0];
    if (hf_is_upper(first) || question->name.len < 3 ||
        hf_code_word("python-builtins", question->name))
        return (hf_meaning){HF_IS_OUTSIDE};
    return (hf_meaning){HF_IS_ABSENT, {source}};
}

const hf_module_system hf_python_modules = {"python", locate, global, member};
