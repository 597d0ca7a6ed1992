/* complete.h: what the shells' completion scripts (packaging/completions) offer. */
#pragma once

#include "ops/op.h"

/* "words" are those before the cursor's word, without the program. Prints a line for each
 * candidate, with a tab before its description; the line ":files" asks for file names too. */
hf_status hf_complete(hf_call *call);
