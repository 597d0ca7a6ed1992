/* serve.h: the operations that run the HTTP server until a signal stops it. */
#pragma once

#include "ops/op.h"

hf_status hf_serve(hf_call *call);
hf_status hf_serve_ui(hf_call *call);
