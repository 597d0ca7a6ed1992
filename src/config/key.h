/* key.h: how a setting is declared. Each area lists its own in a *_keys.c file. */
#pragma once

#include <stdint.h>

typedef enum {
    HF_KEY_BOOL,
    HF_KEY_INT,
    HF_KEY_CHOICE,
    HF_KEY_TEXT,
    HF_KEY_LIST
} hf_key_type;

/* Which files may set a key. A repository's file is not trusted: anyone can commit one. */
typedef enum {
    HF_REACH_PRIVATE, /* The user's file and the project's private one. */
    HF_REACH_USER,    /* Only the user's file: commands to run, servers to contact. */
    HF_REACH_TIGHTEN, /* A repository too, but only to switch on, pick a later choice or add. */
    HF_REACH_ANY,
} hf_key_reach;

typedef struct {
    const char *name; /* "section.key"; "section.*" stands for any key of the section. */
    hf_key_type type;
    hf_key_reach reach;
    const char *fallback; /* As it would be written in the file. */
    const char *choices;  /* Separated by spaces, the loosest first. */
    int64_t min;
    int64_t max;
    const char *help;
} hf_config_key;

/* Each ends with a zeroed row. */
extern const hf_config_key hf_session_keys[];
extern const hf_config_key hf_guard_keys[];
extern const hf_config_key hf_rule_keys[];
extern const hf_config_key hf_lint_keys[];
extern const hf_config_key hf_index_keys[];
extern const hf_config_key hf_gate_keys[];
extern const hf_config_key hf_task_keys[];
extern const hf_config_key hf_memory_keys[];
extern const hf_config_key hf_recall_keys[];
extern const hf_config_key hf_usage_keys[];
extern const hf_config_key hf_share_keys[];
