/* handlers.c: in `holdfast-net`, the handler of each operation in ops/net_ops.c. */
#include "net/net.h"

#include "net/http/serve.h"
#include "net/sync/sync.h"

static const struct {
    const char *name;
    hf_status (*run)(hf_call *call);
} HANDLERS[] = {
    {"serve", hf_serve},           {"ui", hf_serve_ui},           {"sync", hf_sync},
    {"sync setup", hf_sync_setup}, {"sync grant", hf_sync_grant}, {"sync revoke", hf_sync_revoke},
};

hf_status hf_net_bind(hf_req *req, char **argv, const hf_op **op) {
    (void)argv;
    hf_op *bound = HF_NEW(&req->arena, hf_op, 1);
    *bound = **op;
    for (size_t i = 0; i < HF_COUNT(HANDLERS); i++)
        if (hf_equal(HANDLERS[i].name, bound->name))
            bound->run = HANDLERS[i].run;
    *op = bound;
    return HF_OK;
}
