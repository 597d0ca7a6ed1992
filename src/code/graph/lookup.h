/* lookup.h: the inside of the resolver, shared by its parts and each language's module system. */
#pragma once

#include "base/map.h"
#include "code/graph/resolve.h"

struct hf_resolver {
    hf_req *req;
    hf_arena *arena;
    const hf_file_provider *provider;
    hf_map files; /* Path to what is known of it. */
    hf_map memos; /* See hf_memo(). */
    hf_map facts; /* Whatever a module system keeps under a text key. */
    int depth;
    int steps; /* Since `depth` was last 0. */
};

/* What a chain, or the start of one, stands for. */
typedef struct {
    enum {
        HF_IS_ABSENT,  /* Not in the place searched: the search may go on. */
        HF_IS_MISSING, /* Not in `at`, where it has to be. */
        HF_IS_UNKNOWN,
        HF_IS_OUTSIDE, /* Not the project's. */
        HF_IS_FILE,
        HF_IS_PACKAGE, /* A folder, package or namespace. `at.source` gives its language. */
        HF_IS_SYMBOL,
        HF_IS_INSTANCE,
        HF_IS_BASE /* The bases of the type `at`. */
    } kind;
    hf_definition at;
    const char *package;
    int nesting;      /* A collection of such things, so many times over. */
    bool awaits_call; /* Already the result of the call that comes next. */
    bool is_unsure;   /* ABSENT: the place may hold more than it shows. Else: a guess. */
    bool among_overloads;
    const char *evidence;
} hf_meaning;

typedef struct {
    hf_str name;
    enum {
        HF_WANTS_VALUE,
        HF_WANTS_CALLABLE,
        HF_WANTS_TYPE,
        HF_WANTS_SCOPE /* Something with members. */
    } wants;
    bool is_followed; /* By more steps. */
    int arguments;
    const char *argument_types;
    const hf_source *asker;
} hf_question;

typedef struct {
    const char *languages;
    /* The module that an import names. */
    hf_meaning (*locate)(hf_resolver *resolver, const hf_source *source, const hf_import *import);
    /* These may be NULL. A name that the file itself does not bind: */
    hf_meaning (*global)(hf_resolver *resolver, const hf_source *source, int scope,
                         const hf_question *question);
    /* A member of a file, a package or a module symbol: */
    hf_meaning (*member)(hf_resolver *resolver, hf_meaning holder, const hf_question *question);
    /* Other files that may add a member of this name to the type: */
    hf_strings (*extending)(hf_resolver *resolver, hf_definition type, hf_str name);

    bool has_implicit_this;
    bool has_overloads;
    bool separates_methods; /* A field and a method may share a name. */
    bool closes_modules;    /* A module does not see the one around it. */
    bool spans_files;       /* `global` finds the file's own top level too. */
} hf_module_system;

extern const hf_module_system hf_c_modules, hf_go_modules, hf_java_modules, hf_javascript_modules,
    hf_python_modules, hf_rust_modules;

/* NULL for a file that is not code. */
const hf_module_system *hf_modules_of(const hf_source *source);

/* Files. Paths are relative to the project, whose own folder is "". */
const char *hf_lookup_join(hf_resolver *resolver, const char *folder, const char *path);
const char *hf_lookup_parent(hf_resolver *resolver, const char *path); /* NULL above the project. */
bool hf_lookup_is_file(hf_resolver *resolver, const char *path);
bool hf_lookup_is_folder(hf_resolver *resolver, const char *path);
const char *hf_lookup_text(hf_resolver *resolver, const char *path); /* NULL if unreadable. */
hf_meaning hf_lookup_file(hf_resolver *resolver, const char *path);  /* A FILE, or ABSENT. */
/* From the index; none without one. */
hf_strings hf_lookup_defining(hf_resolver *resolver, hf_str name);
hf_strings hf_lookup_ending(hf_resolver *resolver, const char *tail);
/* The folder's files with this extension that may define `name`; all of them for an empty name. */
hf_strings hf_lookup_in_folder(hf_resolver *resolver, const char *folder, const char *extension,
                               hf_str name);

/* `size` bytes, zeroed at first, that are kept for a symbol, import or source and a purpose. */
void *hf_memo(hf_resolver *resolver, const void *subject, char purpose, size_t size);

/* Follows `chain` as written inside the symbol `scope`. `last` says what its last step is for. */
hf_meaning hf_lookup_chain(hf_resolver *resolver, const hf_source *source, int scope,
                           const char *chain, const hf_question *last);
hf_meaning hf_lookup_member(hf_resolver *resolver, hf_meaning holder, const hf_question *question);
hf_meaning hf_lookup_import(hf_resolver *resolver, const hf_source *source,
                            const hf_import *import);
hf_meaning hf_lookup_name(hf_resolver *resolver, const hf_source *source, int scope,
                          const hf_question *question);
/* The value of `module.exports` for a CommonJS file; anything else as it is. */
hf_meaning hf_lookup_whole_module(hf_resolver *resolver, hf_meaning module);
/* What a symbol holds, returns or stands for. */
hf_meaning hf_lookup_value(hf_resolver *resolver, hf_definition definition);

/* Among what a file's top level or a module symbol defines and imports. */
hf_meaning hf_lookup_in_scope(hf_resolver *resolver, const hf_source *source, int scope,
                              const hf_question *question, bool from_outside);
hf_meaning hf_lookup_in_imports(hf_resolver *resolver, const hf_source *source, int scope,
                                const hf_question *question, bool from_outside);
/* Among a type's members, its bases' included; or with `skips_own` only among those. */
hf_meaning hf_lookup_in_type(hf_resolver *resolver, hf_definition type, const hf_question *question,
                             bool skips_own);
hf_definitions hf_lookup_own_members(hf_resolver *resolver, hf_definition type,
                                     const hf_question *question);
hf_meaning hf_lookup_first_base(hf_resolver *resolver, hf_definition type);

/* Adds the symbols of that name directly inside `parent`, but for locals and outside methods. */
void hf_lookup_collect(hf_resolver *resolver, const hf_source *source, int parent, hf_str name,
                       hf_definitions *found);
/* The one of several namesakes that answers the question; ABSENT if none can. */
hf_meaning hf_lookup_choose(hf_resolver *resolver, hf_definitions candidates,
                            const hf_question *question, const char *evidence);

static inline int hf_index_of(hf_definition definition) {
    return definition.symbol ? (int)(definition.symbol - definition.source->symbols.items)
                             : HF_NO_SYMBOL;
}

#define HF_EACH_NAMESAKE(symbol, source, name)                                                     \
    for (const hf_symbol *symbol = hf_source_named(source, name); symbol;                          \
         symbol = hf_source_symbol(source, symbol->next_namesake))
