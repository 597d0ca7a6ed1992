/* syntax.h: a tree's named nodes, copied once so that looking around in it costs nothing.
 * Comments are left out. Every function accepts NULL for a node. */
#pragma once

#include "code/language.h"

typedef struct hf_syntax hf_syntax;
struct hf_syntax {
    TSNode node;
    const char *type;
    const char *field; /* Its role in the parent, or NULL. */
    const hf_syntax *parent;
    const hf_syntax *first;
    const hf_syntax *next;
    hf_str text;
    TSSymbol symbol;
};

#define HF_EACH_CHILD(child, of)                                                                   \
    for (const hf_syntax *child = hf_syntax_first(of); child; child = child->next)

/* Nodes nested too deeply for recursion are left out, and `*is_cut` is set. */
const hf_syntax *hf_syntax_copy(hf_arena *arena, const TSTree *tree, hf_str text, bool *is_cut);

/* `types` are separated by spaces. */
bool hf_syntax_is(const hf_syntax *node, const char *types);
bool hf_syntax_plays(const hf_syntax *node, const char *field);
const hf_syntax *hf_syntax_field(const hf_syntax *node, const char *field);
const hf_syntax *hf_syntax_child(const hf_syntax *node, const char *types);
const hf_syntax *hf_syntax_last(const hf_syntax *node);
hf_str hf_syntax_text(const hf_syntax *node);

/* Whether a direct child, such as a keyword, is spelled `word`. */
bool hf_syntax_has_word(const hf_syntax *node, const char *word);

/* What stands between a string's quotes, escapes as written. */
hf_str hf_syntax_unquoted(const hf_syntax *node);

static inline const hf_syntax *hf_syntax_first(const hf_syntax *node) {
    return node ? node->first : NULL;
}
