/* paste.h: signs that one line of a prompt was pasted rather than typed. */
#pragma once

#include "base/str.h"

/* A line of a log, a stack trace, a terminal, a diff, a table or source code. */
bool hf_line_is_machine_text(hf_str line);

/* "the README says:", "got this error:": what follows is someone else's. */
bool hf_line_introduces_paste(hf_str line);

/* Whether a line straight after machine text reads as the user taking over again. */
bool hf_line_is_personal(hf_str line);
