#include "ops/op.h"

const hf_op hf_rule_ops[] = {
    {0},
};
