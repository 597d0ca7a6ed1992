/* backup_ops.h: the handlers of `backup` and `restore`. upkeep_ops.c declares their arguments. */
#pragma once

#include "ops/op.h"

hf_status hf_op_backup(hf_call *call);
hf_status hf_op_restore(hf_call *call);
