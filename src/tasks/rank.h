/* rank.h: the order in which unfinished tasks deserve attention. */
#pragma once

#include "tasks/backlog.h"
#include "tasks/claims.h"

typedef enum {
    HF_STANDING_ACTIVE, /* Marked so, or claimed. */
    HF_STANDING_BLOCKED,
    HF_STANDING_OVERDUE,
    HF_STANDING_NEXT,
    HF_STANDING_WAITING, /* For a task that it depends on, or for those nested in it. */
    HF_STANDING_DEFERRED,
    HF_STANDING_COUNT,
} hf_standing;

typedef struct {
    const hf_task *task;
    hf_standing standing;
    hf_priority priority;     /* Its own, or its parent's. */
    const hf_claim *claim;    /* A live one, or NULL. */
    const hf_task *waits_for; /* Or NULL. */
    size_t position;
} hf_ranked;

typedef HF_LIST(hf_ranked) hf_ranking;

/* By standing, priority, due date and place in the files. */
hf_ranking hf_backlog_rank(const hf_backlog *backlog);

const char *hf_standing_name(hf_standing standing);

/* A task is due until its day has ended where the user is. */
bool hf_task_is_overdue(const hf_task *task, int64_t now_ms);

/* Midnight UTC of the user's date, which is how due dates are kept. */
int64_t hf_task_today(int64_t now_ms);
