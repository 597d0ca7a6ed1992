/* statusline.h: the `statusline` operation. */
#pragma once

#include "ops/op.h"

hf_status hf_op_statusline(hf_call *call);
