/* scan.h: reading transcripts into the counts, from where the last reading stopped. */
#pragma once

#include "usage/counts.h"

/* Needs a transaction. A transcript that cannot be read is among the `problems`, not a failure. */
void hf_counts_scan(hf_counts *counts, bool keeps_history);
