/* lint.h: what is wrong with the instruction files of a project. docs/lint.md has the checks. */
#pragma once

#include "lint/document.h"
#include "store/request.h"

typedef enum {
    HF_LINT_BUDGET,
    HF_LINT_SECRET,
    HF_LINT_UNREADABLE,
    HF_LINT_CONTRADICTION,
    HF_LINT_DUPLICATE,
    HF_LINT_MISSING_PATH,
    HF_LINT_MISSING_SCRIPT,
    HF_LINT_MISSING_SYMBOL,
    HF_LINT_BARE_BAN, /* From here on they are advice, not faults. */
    HF_LINT_BURIED,
    HF_LINT_LONG_SECTION,
    HF_LINT_ENFORCEABLE,
} hf_lint_check;

typedef struct {
    const char *path;
    int line;
    hf_lint_check check;
    const char *message; /* Redacted. */
} hf_lint_finding;

typedef HF_LIST(hf_document *) hf_documents;

typedef struct {
    hf_req *req;
    hf_db *db; /* NULL if the project has no store yet. */
    hf_documents documents;
    HF_LIST(hf_lint_finding) findings; /* By path and line. */
    size_t instructions;               /* What the most burdened host always loads. */
} hf_lint;

/* Checks the files at `paths` and their imports; without any, all that the project has. The caller
 * sets `req` and `db`. */
hf_status hf_lint_run(hf_lint *lint, const hf_strings *paths);

size_t hf_lint_count_instructions(hf_lint *lint, const hf_document *document);
const char *hf_lint_check_name(hf_lint_check check);
const char *hf_lint_check_level(hf_lint_check check); /* "error", "warning" or "note". */
bool hf_lint_is_fault(hf_lint_check check);
