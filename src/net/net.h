/* net.h: the seam between the two programs. Network libraries would slow the start of every hook,
 * so `holdfast` links launch.c, and only `holdfast-net` links the rest of this folder. */
#pragma once

#include "ops/op.h"

/* Replaces `*op`, which has no handler, with a copy that has one. In `holdfast` it execs
 * `holdfast-net` with the same arguments instead, and returns only if that fails. */
hf_status hf_net_bind(hf_req *req, char **argv, const hf_op **op);
