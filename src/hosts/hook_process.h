/* hook_process.h: `holdfast hook` as a process: payload on stdin, answer on stdout, exit 0. */
#pragma once

/* Returns 0, whatever happens. `dir` (may be NULL) stands in for the working directory. */
int hf_hook_process(const char *host_name, const char *dir);
