/* manual.h: the man pages, from the operation table. */
#pragma once

#include "ops/op.h"

/* Writes holdfast.1, a page for each command or family, and holdfast-settings.5 into "dir". */
hf_status hf_manual_write(hf_call *call);
