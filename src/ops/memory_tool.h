/* memory_tool.h: the commands of Anthropic's memory tool. Each sets "content", the tool's result,
 * in the wording that the model was trained on. */
#pragma once

#include "ops/op.h"

hf_status hf_op_file_view(hf_call *call);
hf_status hf_op_file_history(hf_call *call);
hf_status hf_op_file_create(hf_call *call);
hf_status hf_op_file_replace(hf_call *call);
hf_status hf_op_file_insert(hf_call *call);
hf_status hf_op_file_delete(hf_call *call);
hf_status hf_op_file_rename(hf_call *call);
