/* sync.h: the handlers of `sync` and its commands for the database's owner. */
#pragma once

#include "ops/op.h"

hf_status hf_sync(hf_call *call);
hf_status hf_sync_setup(hf_call *call);
hf_status hf_sync_grant(hf_call *call);
hf_status hf_sync_revoke(hf_call *call);
