/* repair.h: rebuilding damaged stores, for `doctor --repair`. */
#pragma once

#include "setup/report.h"

/* Rebuilds the project's store and the user-wide one if they are damaged, and reports how. The
 * damaged files are kept. A store that is sound, locked or newer than the program is left alone. */
void hf_repair_stores(hf_report *report);
