/* watchdog.h: ends a hook's process with status 0 when it overruns its time or crashes. */
#pragma once

#include "base/str.h"

/* How its lines in the log end. */
#define HF_WATCHDOG_ENDING "; the agent went on\n"

void hf_watchdog_start(int64_t time_ms);
void hf_watchdog_set_time(int64_t time_ms); /* From now. */

/* What to print on stdout on the way out. Borrowed. */
void hf_watchdog_set_answer(hf_str answer);

/* The file (borrowed; may be NULL) that gets a line about it, starting with `stamp`. */
void hf_watchdog_set_log(const char *path, const char *stamp);

/* Takes that way out now. Safe in a signal handler. */
_Noreturn void hf_watchdog_give_up(const char *reason);
