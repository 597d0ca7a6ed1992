/* shell.h: what a shell command line would run, read and change. Nothing is executed. */
#pragma once

#include "base/str.h"

/* One program that would run, with wrappers (sudo, env, xargs, bash -c, find -exec) unwrapped. */
typedef struct {
    const char *program; /* Without its folder. */
    hf_strings args;     /* Unquoted. What only the shell could expand stays as it is written. */
    hf_strings wrappers; /* The programs that it runs under, outermost first. */
    const char *cwd;     /* After any `cd` before it; NULL if that cannot be known. */
} hf_shell_command;

typedef enum {
    HF_ACCESS_READ,
    HF_ACCESS_WRITE,
    HF_ACCESS_DELETE
} hf_access;

/* A file named by a redirection or by a program whose arguments are known (cat, sed -i, mv, ...).
 */
typedef struct {
    const char *path; /* Absolute. */
    hf_access access;
    bool is_shown;       /* A read that reaches the agent unfiltered: cat, head, tail, sed -n. */
    int first_line;      /* The lines shown, from 1; a negative one counts from the end (tail). */
    int last_line;       /* 0: to the end. */
    const char *content; /* What a heredoc, echo or printf writes there; else NULL. */
} hf_shell_file;

typedef struct {
    HF_LIST(hf_shell_command) commands; /* In source order. */
    HF_LIST(hf_shell_file) files;
    bool has_errors; /* The text did not parse cleanly, so the lists may be incomplete. */
} hf_shell;

/* Never NULL. `cwd` is absolute. */
const hf_shell *hf_shell_parse(hf_arena *arena, const char *text, const char *cwd);
