/* version.h: one state of a memory, rule or task claim as it travels between stores, and the one
 * function that merges two of them. Nothing here touches a store or a file. */
#pragma once

#include "base/json.h"

#define HF_MAX_REVISION INT64_C(1000000000000)

enum {
    HF_VERSION_MAX_BYTES = 64 * 1024
};

/* An item's kind is the first letter of its id. */
enum {
    HF_ITEM_MEMORY = 'm',
    HF_ITEM_RULE = 'r',
    HF_ITEM_CLAIM = 'c'
};

/* All but the first are tombstones. */
typedef enum {
    HF_VERSION_ACTIVE,
    HF_VERSION_RETIRED,
    HF_VERSION_SUPERSEDED,
    HF_VERSION_PURGED, /* It has no fields. */
} hf_version_state;

/* A zeroed one stands for "none". */
typedef struct {
    const char *id;
    int64_t revision; /* One more than that of the version it was made from. */
    hf_version_state state;
    hf_json *fields; /* Only those that may leave a machine, in a fixed order. */
    int64_t content; /* A hash of what it says, whoever said it and in whichever revision. */
} hf_version;

/* Commutative, associative and idempotent: stores that have seen the same versions of an item agree
 * on it, in whatever order they came. A purge is final; then the later revision wins; then a
 * tombstone. No clock takes part. */
hf_version hf_version_merge(hf_version a, hf_version b);

/* Takes from `source` the fields that an item of this kind has, and leaves all else behind. */
hf_version hf_version_make(hf_arena *arena, const char *id, int64_t revision,
                           hf_version_state state, const hf_json *source);

/* The same for an object from outside, which gives its own `revision` and `state`. Fails if it is
 * malformed, holds a secret or tries to give an agent orders; the message names only the cause. */
hf_status hf_version_accept(hf_arena *arena, const char *id, const hf_json *source,
                            hf_version *version, hf_err *err);

hf_json *hf_version_to_json(hf_arena *arena, const hf_version *version); /* Without the id. */
const char *hf_version_dump(hf_arena *arena, const hf_version *version);
hf_version hf_version_load(hf_arena *arena, const char *id, const char *dump); /* Unchecked. */

int64_t hf_version_next_revision(const hf_version *version);
const char *hf_version_state_name(hf_version_state state);

bool hf_item_id_is_valid(hf_str id);
const char *hf_item_id_derive(hf_arena *arena, char kind,
                              const char *name); /* The same anywhere. */
