/* checks.h: the parts of hf_lint_run(), and what they share. */
#pragma once

#include "base/regex.h"
#include "lint/lint.h"

hf_status hf_lint_read_files(hf_lint *lint, const hf_strings *paths);

void hf_lint_check_budget(hf_lint *lint);
void hf_lint_check_writing(hf_lint *lint, const hf_document *document);
void hf_lint_check_agreement(hf_lint *lint);
void hf_lint_check_rules(hf_lint *lint, const hf_document *document);
void hf_lint_check_paths(hf_lint *lint, const hf_document *document);
void hf_lint_check_scripts(hf_lint *lint, const hf_document *document);
void hf_lint_check_symbols(hf_lint *lint);

/* Dropped if the check is switched off, the line is muted or the same was said of the file. */
void hf_lint_report(hf_lint *lint, const hf_document *document, int line, hf_lint_check check,
                    const char *format, ...) HF_PRINTF(5, 6);

/* A pattern of packs/lint/patterns.txt, compiled once a request. */
hf_regex *hf_lint_pattern(hf_lint *lint, const char *name);
bool hf_lint_matches(hf_lint *lint, const char *pattern, const char *text);

bool hf_lint_is_instruction(hf_lint *lint, const hf_document *document,
                            const hf_statement *statement);

/* Whether what is named at `at` in the passage need not exist: an example, a plan, a thing that is
 * banned, generated or gone. */
bool hf_lint_is_hypothetical(hf_lint *lint, const hf_passage *passage, const char *at);

/* Redacted, short and on one line. */
const char *hf_lint_excerpt(hf_lint *lint, const char *text);
