#include "ops/op.h"

const hf_op hf_recall_ops[] = {
    {0},
};
