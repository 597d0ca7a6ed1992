#include "ops/op.h"

const hf_op hf_exchange_ops[] = {
    {0},
};
