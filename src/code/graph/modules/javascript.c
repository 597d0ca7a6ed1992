/* Where Node.js, TypeScript and bundlers find modules. */
#include "code/languages/javascript.h"
#include "base/json.h"
#include "base/path.h"
#include "code/graph/lookup.h"

#include <string.h>

enum {
    MAX_EXTENDED_CONFIGS = 4,
    MAX_FORWARDS = 4
};

static hf_meaning module_at(hf_resolver *resolver, const char *path) {
    static const char *const ENDINGS[] = {".ts",        ".tsx",       ".js",        ".jsx",
                                          ".mjs",       ".cjs",       ".mts",       ".cts",
                                          ".d.ts",      "/index.ts",  "/index.tsx", "/index.js",
                                          "/index.jsx", "/index.mjs", "/index.d.ts"};
    if (!path)
        return (hf_meaning){HF_IS_ABSENT};
    hf_meaning file = hf_lookup_file(resolver, path);
    /* TypeScript names its sources by what they compile to. */
    const char *extension = hf_path_extension(path);
    bool is_compiled = hf_str_among(hf_str_of(extension), ".js .jsx .mjs .cjs");
    int stem = (int)(strlen(path) - (is_compiled ? strlen(extension) : 0));
    for (size_t i = 0; file.kind == HF_IS_ABSENT && i < HF_COUNT(ENDINGS); i++) {
        const char *tried = hf_format(resolver->arena, "%.*s%s", stem, path, ENDINGS[i]);
        file = hf_lookup_file(resolver, tried + (tried[0] == '/'));
    }
    return file;
}

/* json-c's lenient mode takes the comments and trailing commas of tsconfig.json. */
static hf_json *json_at(hf_resolver *resolver, const char *path) {
    const char *text = hf_lookup_text(resolver, path);
    if (!text)
        return NULL;
    hf_json **parsed = hf_memo(resolver, text, 'j', sizeof *parsed);
    if (!*parsed)
        *parsed =
            hf_json_own(resolver->arena, json_tokener_parse(hf_str_skip_bom(hf_str_of(text)).ptr));
    return *parsed;
}

static hf_meaning mapped_module(hf_resolver *resolver, const char *base, hf_json *paths,
                                const char *module) {
    if (!hf_json_is_object(paths))
        return (hf_meaning){HF_IS_ABSENT};
    json_object_object_foreach(paths, pattern, unused) {
        (void)unused;
        size_t fixed = strcspn(pattern, "*");
        if (strncmp(pattern, module, fixed) != 0 || (!pattern[fixed] && module[fixed]))
            continue;
        hf_strings targets = hf_json_strings(resolver->arena, paths, pattern);
        for (size_t i = 0; i < targets.count; i++) {
            const char *target = targets.items[i];
            size_t star = strcspn(target, "*");
            const char *path =
                hf_format(resolver->arena, "%.*s%s%s", (int)star, target,
                          target[star] ? module + fixed : "", target + star + (target[star] != 0));
            hf_meaning file = module_at(resolver, hf_lookup_join(resolver, base, path));
            if (file.kind != HF_IS_ABSENT)
                return file;
        }
    }
    return (hf_meaning){HF_IS_ABSENT};
}

static hf_meaning configured_module(hf_resolver *resolver, const char *path, const char *module) {
    hf_meaning file = {HF_IS_ABSENT};
    for (int i = 0; file.kind == HF_IS_ABSENT && i < MAX_EXTENDED_CONFIGS; i++) {
        hf_json *config = json_at(resolver, path);
        if (!config)
            break;
        const char *folder = hf_lookup_parent(resolver, path);
        hf_json *options = hf_json_get(config, "compilerOptions");
        const char *base = hf_lookup_join(resolver, folder, hf_json_text(options, "baseUrl"));
        file = mapped_module(resolver, hf_or(base, folder), hf_json_get(options, "paths"), module);
        if (file.kind == HF_IS_ABSENT)
            file = module_at(resolver, hf_lookup_join(resolver, base, module));
        path = hf_lookup_join(resolver, folder, hf_json_text(config, "extends"));
        if (path && !hf_ends(path, ".json"))
            path = hf_format(resolver->arena, "%s.json", path);
    }
    return file;
}

static hf_meaning package_entry(hf_resolver *resolver, const char *folder, const char *inner) {
    hf_json *manifest = json_at(resolver, hf_lookup_join(resolver, folder, "package.json"));
    const char *entries[] = {hf_format(resolver->arena, "src/%s", inner), inner[0] ? inner : NULL,
                             inner[0] ? NULL : hf_json_text(manifest, "main"),
                             inner[0] ? NULL : "index"};
    hf_meaning file = {HF_IS_ABSENT};
    for (size_t i = 0; manifest && file.kind == HF_IS_ABSENT && i < HF_COUNT(entries); i++)
        file = module_at(resolver, hf_lookup_join(resolver, folder, entries[i]));
    return file;
}

/* A package of the project itself, such as another of a workspace. */
static hf_meaning own_package(hf_resolver *resolver, const char *manifest, const char *module) {
    const char *name = hf_json_text(json_at(resolver, manifest), "name");
    if (hf_empty(name) || !hf_starts(module, name))
        return (hf_meaning){HF_IS_ABSENT};
    const char *inner = module + strlen(name);
    if (inner[0] && inner[0] != '/')
        return (hf_meaning){HF_IS_ABSENT};
    return package_entry(resolver, hf_lookup_parent(resolver, manifest), inner + (inner[0] == '/'));
}

static hf_meaning locate(hf_resolver *resolver, const hf_source *source, const hf_import *import) {
    static const char *const CONFIGS[] = {"tsconfig.json", "jsconfig.json", "tsconfig.app.json"};
    const char *folder = hf_lookup_parent(resolver, source->path);
    hf_meaning file = {HF_IS_ABSENT};
    if (import->module[0] == '.') {
        const char *path = hf_lookup_join(resolver, folder, import->module);
        file = module_at(resolver, path);
        return file.kind == HF_IS_ABSENT ? package_entry(resolver, path, "") : file;
    }
    for (; folder && file.kind == HF_IS_ABSENT; folder = hf_lookup_parent(resolver, folder)) {
        for (size_t i = 0; file.kind == HF_IS_ABSENT && i < HF_COUNT(CONFIGS); i++)
            file = configured_module(resolver, hf_lookup_join(resolver, folder, CONFIGS[i]),
                                     import->module);
        const char *manifest = hf_lookup_join(resolver, folder, "package.json");
        if (file.kind == HF_IS_ABSENT && import->module[0] == '#')
            file =
                mapped_module(resolver, folder, hf_json_get(json_at(resolver, manifest), "imports"),
                              import->module);
    }
    hf_strings manifests = hf_lookup_ending(resolver, "package.json");
    for (size_t i = 0; file.kind == HF_IS_ABSENT && i < manifests.count; i++)
        file = own_package(resolver, manifests.items[i], import->module);
    return file;
}

hf_meaning hf_lookup_whole_module(hf_resolver *resolver, hf_meaning module) {
    hf_question whole = {.name = hf_str_of(HF_JS_WHOLE_MODULE)};
    for (int i = 0; i < MAX_FORWARDS && module.kind == HF_IS_FILE &&
                    hf_modules_of(module.at.source) == &hf_javascript_modules;
         i++) {
        hf_meaning value =
            hf_lookup_in_imports(resolver, module.at.source, HF_NO_SYMBOL, &whole, true);
        if (value.kind == HF_IS_ABSENT)
            break;
        module = value;
    }
    return module;
}

static hf_meaning member(hf_resolver *resolver, hf_meaning holder, const hf_question *question) {
    const hf_source *source = holder.at.source;
    int scope = hf_index_of(holder.at);
    hf_definitions exported = {0};
    HF_EACH_NAMESAKE (symbol, source, question->name)
        if (symbol->owner ? hf_equal(symbol->owner, HF_JS_EXPORTS)
                          : symbol->parent == scope && !(symbol->flags & HF_SYMBOL_PRIVATE) &&
                                symbol->kind < HF_SYMBOL_KEY)
            *HF_PUSH(resolver->arena, &exported) = (hf_definition){source, symbol};
    hf_meaning found = hf_lookup_choose(resolver, exported, question, "in the imported module");
    if (found.kind == HF_IS_ABSENT)
        found = hf_lookup_in_imports(resolver, source, scope, question, true);
    if (found.kind != HF_IS_ABSENT)
        return found;
    hf_question whole = *question;
    whole.name = hf_str_of(HF_JS_WHOLE_MODULE);
    hf_meaning value = hf_lookup_in_imports(resolver, source, scope, &whole, true);
    bool is_default = hf_str_is(question->name, HF_JS_DEFAULT);
    if (value.kind == HF_IS_ABSENT) {
        found.is_unsure |= holder.at.symbol != NULL;
        return is_default ? holder : found;
    }
    found = is_default ? value : hf_lookup_member(resolver, value, question);
    found.is_unsure |= found.kind == HF_IS_ABSENT;
    return found;
}

/* `exports.name()`, called where it is defined. */
static hf_meaning global(hf_resolver *resolver, const hf_source *source, int scope,
                         const hf_question *question) {
    (void)resolver;
    (void)scope;
    return hf_str_is(question->name, HF_JS_EXPORTS) ? (hf_meaning){HF_IS_FILE, {source}}
                                                    : (hf_meaning){HF_IS_OUTSIDE};
}

const hf_module_system hf_javascript_modules = {"javascript typescript tsx", locate, global,
                                                member};
