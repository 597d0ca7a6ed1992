/* verify.h: checkpoints of the backlog, and what has gone wrong since one. */
#pragma once

#include "tasks/backlog.h"

typedef enum {
    HF_FINDING_VANISHED,    /* Unfinished then, and in no file now. */
    HF_FINDING_REOPENED,    /* Done or cancelled then. */
    HF_FINDING_LEFT_ACTIVE, /* Active then and now, with nobody else at work on it. */
} hf_finding_kind;

typedef struct {
    hf_finding_kind kind;
    const char *id;
    const char *title;
    const char *note; /* What the repository adds: another branch, a commit. May be NULL. */
} hf_finding;

typedef HF_LIST(hf_finding) hf_findings;

/* Notes each task's status, for the request's session and as the worktree's latest. */
void hf_checkpoint_take(const hf_backlog *backlog);

/* Compares the checkpoint of `session`, or else the worktree's latest, with the files and the
 * repository. Only reads. */
hf_findings hf_checkpoint_verify(const hf_backlog *backlog, const char *session);

const char *hf_finding_name(hf_finding_kind kind);
