/* terminal.h: what is added for a person: colour, wrapping and a line of progress. */
#pragma once

#include "store/request.h"

/* `text`, which must be printable already, as `command` should show it on `fd`. In a pipe it is
 * unchanged. packs/cli/layout.txt says what each command gets. */
hf_str hf_terminal_dress(hf_arena *arena, int fd, const char *command, hf_str text);

/* JSON escapes only ASCII's control characters. On a terminal this escapes the others too, which
 * leaves the value the same. */
hf_str hf_terminal_escape(hf_arena *arena, int fd, hf_str json);

/* Start one zeroed. */
typedef struct {
    int64_t next_ms;
    bool is_on_screen;
} hf_progress_line;

/* Shows the request's progress on stderr, once the work has proved to be long. */
void hf_progress_line_start(hf_progress_line *line, hf_req *req);
void hf_progress_line_clear(hf_progress_line *line);
