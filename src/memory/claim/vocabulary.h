/* vocabulary.h: what the reader of statements knows about words, from packs/memory. */
#pragma once

#include "base/map.h"

typedef enum {
    /* grammar.txt: matched as they are written. */
    HF_ROLE_ARTICLE,
    HF_ROLE_PRONOUN,
    HF_ROLE_FILLER,
    HF_ROLE_COPULA,
    HF_ROLE_PAST,
    HF_ROLE_AUXILIARY,
    HF_ROLE_HAVE,
    HF_ROLE_MUST,
    HF_ROLE_MAY,
    HF_ROLE_FORBIDDEN,
    HF_ROLE_OPTIONAL,
    HF_ROLE_NOT,
    HF_ROLE_ENDED, /* "Not", of something that was so before. */
    HF_ROLE_NOW,
    HF_ROLE_ALSO,
    HF_ROLE_HEDGE,
    HF_ROLE_INSTEAD,
    HF_ROLE_BECAUSE,
    HF_ROLE_CONDITION,
    HF_ROLE_RELATIVE,
    HF_ROLE_AND,
    HF_ROLE_FOR,
    HF_ROLE_WITH,
    HF_ROLE_BY,
    HF_ROLE_TO,
    HF_ROLE_FROM,
    HF_ROLE_AT,
    HF_ROLE_CHANGED,
    HF_ROLE_REPLACED,

    /* Verbs, matched in any inflection. The first three say no more than "is". */
    HF_ROLE_USE,
    HF_ROLE_NEED,
    HF_ROLE_PLACE,
    HF_ROLE_ROLE,     /* A thing has one party that does this to it. */
    HF_ROLE_PERFORMS, /* Likewise, if a tool does it. */
    HF_ROLE_ADDITIVE, /* True of many objects at once. */
    HF_ROLE_VERB,
    HF_ROLE_ACTION,

    /* The rest of words.txt, which explains them. */
    HF_ROLE_ATTRIBUTE,
    HF_ROLE_WEAK,
    HF_ROLE_MINOR,
    HF_ROLE_SETTING,
    HF_ROLE_WORD,
    HF_ROLE_QUALITY,

    HF_ROLE_VALUE,    /* From values.txt. */
    HF_ROLE_QUANTITY, /* A number, version, time or date. */
    HF_ROLE_NAME,     /* A proper name, an identifier, a path. */
    HF_ROLE_COMMA,
    HF_ROLE_COLON,
} hf_role;

typedef struct {
    hf_str name;
    hf_str family;  /* May be empty. */
    hf_str implied; /* Words, separated by spaces. */
    hf_str entries;
    bool is_loose;
} hf_value_class;

typedef struct {
    hf_role role;
    hf_str key; /* The same for all synonyms and inflections. */
    const hf_value_class *value_class;
    bool is_opposite; /* It means "not" and the key: "reject" for "accept". */
} hf_sense;

typedef struct {
    hf_str dimension;
    double factor;
} hf_unit;

typedef struct {
    hf_arena *arena;
    hf_map exact;
    hf_map inflected;
    hf_map units;
} hf_vocabulary;

hf_vocabulary hf_vocabulary_load(hf_arena *arena);

/* `phrase` is in lower case, with "_" between its words. NULL if it is unknown. */
const hf_sense *hf_vocabulary_find(const hf_vocabulary *vocabulary, hf_str phrase);
const hf_unit *hf_vocabulary_unit(const hf_vocabulary *vocabulary, hf_str word);

/* Each word of `phrase` without -s, -ed or -ing. Unlike a search engine's stemmer, it keeps
 * "product" and "production" apart. */
hf_str hf_uninflect(hf_arena *arena, hf_str phrase);
