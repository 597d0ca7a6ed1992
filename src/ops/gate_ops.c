#include "ops/op.h"

const hf_op hf_gate_ops[] = {
    {0},
};
