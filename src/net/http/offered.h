/* offered.h: which operations HTTP offers, and to whom. */
#pragma once

#include "net/http/access.h"
#include "ops/op.h"

/* The least that a caller of `op` needs; HF_GRANT_NONE if it is not offered at all. */
hf_grant hf_offered_to(const hf_op *op);

/* Fails, with the remedy, unless `grant` is enough for `op`. */
hf_status hf_offered_check(const hf_op *op, hf_grant grant, hf_err *err);
