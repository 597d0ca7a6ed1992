/* installer.h: how holdfast gets into one host's settings. A new host is one file and one row in
 * installer.c. */
#pragma once

#include "setup/plan.h"
#include "setup/report.h"

typedef enum {
    HF_SCOPE_PROJECT,
    HF_SCOPE_USER
} hf_scope;

typedef struct {
    hf_plan plan;
    hf_scope scope;
    const char *program; /* holdfast's absolute path. */
    hf_buf *notes;       /* Warnings, one a line. */

    /* Puts something optional to the user. `flag` is the option of `init` that accepts it. */
    bool (*offer)(void *context, const char *flag, const char *question);
    void *offer_context;
} hf_setup;

/* How the file at `path` is to name holdfast: without a path, if git tracks the file. */
const char *hf_setup_program_for(const hf_setup *setup, const char *path);

typedef struct {
    const char *name; /* As for `--host`. */
    const char *title;

    /* These two only plan. A failure is described in the request's `err`. */
    hf_status (*install)(hf_setup *setup);
    hf_status (*uninstall)(hf_setup *setup);

    /* Reports on the set-up in one scope, and returns whether there is any. */
    bool (*examine)(hf_report *report, hf_scope scope);
} hf_installer;

extern const hf_installer hf_claude_code_installer;

const hf_installer *hf_installer_at(size_t index); /* NULL past the last. */

/* NULL names the default. An unknown name gives NULL, and `err` lists the known ones. */
const hf_installer *hf_installer_find(hf_arena *arena, const char *name, hf_err *err);
