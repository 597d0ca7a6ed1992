/* failures.h: which commands still fail, given that no two runs are spelled quite alike. Pure. */
#pragma once

#include "journal/journal.h"

/* What a command line runs, without flags, wrappers, filters and redirections: one line for each
 * check in it, or else for each program that does some work. `text` is the line as it was
 * given, and `root` the project's. */
const char *hf_command_signature(hf_arena *arena, const hf_shell *shell, const char *text,
                                 const char *root);

typedef enum {
    HF_RUN_CHECK, /* Tests, a build, a linter. */
    HF_RUN_WORK,
    HF_RUN_PROBE, /* It only looked: ls, grep, cat. */
} hf_run_kind;

typedef struct {
    hf_run_kind kind;
    HF_LIST(const hf_entry *) attempts; /* Since it last passed, oldest first; never empty. */
    hf_strings unproven;                /* The lines of its signature that have not passed since. */
} hf_failure;

typedef HF_LIST(hf_failure) hf_failures;

/* `entries` are oldest first. A failure is gone once the same run or a wider one has passed. The
 * result has the latest failure last. */
hf_failures hf_failures_open(hf_arena *arena, const hf_entries *entries);

const hf_entry *hf_failure_latest(const hf_failure *failure);
