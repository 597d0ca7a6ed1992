/* resolve.h: from a reference to the project's definition of it. Needs no index. */
#pragma once

#include "code/source.h"
#include "store/request.h"

typedef struct hf_resolver hf_resolver;

/* A faster or wider way to the project's files than parsing them on demand. */
typedef struct {
    void *context;
    /* The file as it is now, or NULL to have it parsed. */
    const hf_source *(*load)(void *context, const char *path);
    /* The paths of the files that define `name`. */
    hf_strings (*defining)(void *context, const char *name);
    /* The paths that are `tail`, or end in a slash and `tail`. */
    hf_strings (*ending)(void *context, const char *tail);
} hf_file_provider;

typedef struct {
    const hf_source *source;
    const hf_symbol *symbol; /* NULL stands for the file's top level. */
} hf_definition;

typedef HF_LIST(hf_definition) hf_definitions;

typedef enum {
    HF_UNRESOLVED, /* Outside the project, or not known. */
    HF_MISSING,    /* It would have to be in the project, and certainly is not. */
    HF_GUESS,
    HF_EXACT,
} hf_certainty;

typedef struct {
    hf_certainty certainty;
    hf_definition target; /* For a GUESS or EXACT. Calling a class gives the class. */
    bool among_overloads; /* A GUESS only as to which symbol of that path and qualified name. */
    const char *evidence; /* A few words on how it was found. */
    const char *searched; /* For MISSING: the file or type that lacks the name. */
    hf_strings nearest;   /* For MISSING: up to three similar names there, best first. */
} hf_resolution;

/* Lives as long as `req`, and reads each file at most once. Without a provider (NULL) it parses
 * the files that imports lead to, as they are now. It never reads a private file, or one outside
 * the worktree. */
hf_resolver *hf_resolver_new(hf_req *req, const hf_file_provider *provider);

/* The file at `path` (relative to the project); NULL if it is absent, private, binary or huge. */
const hf_source *hf_resolver_source(hf_resolver *resolver, const char *path);

/* Its text, without parsing it; `ptr` is NULL in the same cases. */
hf_str hf_resolver_text(hf_resolver *resolver, const char *path);

/* Has `source` stand for its path, such as the text that an edit is about to write. */
void hf_resolver_put(hf_resolver *resolver, const hf_source *source);

hf_resolution hf_resolve(hf_resolver *resolver, const hf_source *source, const hf_ref *ref);

/* Every listener of a PUBLISH, or every key of a SETTING; none without a provider. */
hf_definitions hf_resolve_wired(hf_resolver *resolver, const hf_ref *ref, hf_certainty *certainty);

/* What an import names: a symbol, or with a NULL symbol a file. `source` is NULL if unknown. */
hf_definition hf_resolve_import(hf_resolver *resolver, const hf_source *source,
                                const hf_import *import);

/* Whether a call of `declared` may run `method` instead. */
bool hf_resolve_may_override(hf_resolver *resolver, hf_definition method, hf_definition declared);

/* The constructor that a call of the class `type` runs; its symbol is NULL if there is none. */
hf_definition hf_resolve_constructor(hf_resolver *resolver, hf_definition type, int arguments);
