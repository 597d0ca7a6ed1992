/* directive.h: the orders in what a user typed, each with its matcher. Pure. */
#pragma once

#include "base/json.h"

typedef enum {
    HF_DIRECTIVE_FORBID,  /* A standing rule against what `matcher` matches. */
    HF_DIRECTIVE_PERMIT,  /* Rules against it no longer hold. */
    HF_DIRECTIVE_REQUEST, /* It is asked for now. Without a matcher: what was last stopped. */
    HF_DIRECTIVE_UNDO,    /* "Undo that rule"; `names` may say which. */
} hf_directive_kind;

typedef enum {
    HF_SCOPE_PROJECT,
    HF_SCOPE_SESSION,
    HF_SCOPE_USER,
} hf_scope;

typedef struct {
    hf_directive_kind kind;
    hf_scope scope;
    const char *sentence; /* One of those given. */
    const char *text;     /* The sentence, after the one before it if it leans on that. */
    hf_json *matcher;
    hf_strings names; /* The things that it is about, as they were typed. */

    /* FORBID: */
    hf_json *needs;      /* The call passes once this has succeeded. */
    hf_strings branches; /* It is only about these git branches. */
    const char *instead;
    bool asks; /* "... without asking me" */

    /* PERMIT, REQUEST: */
    bool is_explicit;   /* It knows of the rule: "just this once", "without running the tests". */
    bool is_permission; /* "You can ...", rather than an order. */
    bool is_release;    /* "No need to ...": it is about what a rule demands. */
} hf_directive;

typedef HF_LIST(hf_directive) hf_directives;

/* `sentences` are the user's own, in order. `rejected` is the command that they answer, which
 * "that" then means; it may be NULL. */
hf_directives hf_directives_read(hf_arena *arena, const hf_strings *sentences,
                                 const char *rejected);

/* False for a question, a supposition, reported speech or a request for the moment. */
bool hf_sentence_may_be_rule(hf_arena *arena, const char *sentence);

/* Whether two programs do the same job, as npm and pnpm do. */
bool hf_programs_are_kin(hf_arena *arena, const char *first, const char *second);
