#include "ops/op.h"

const hf_op hf_session_ops[] = {
    {0},
};
