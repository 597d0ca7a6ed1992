#include "store/progress.h"

typedef struct {
    hf_progress_listener *listener;
    void *context;
} audience;

static audience *audience_of(hf_req *req) {
    static const char OWNER = 0;
    return hf_req_cache(req, &OWNER, sizeof(audience));
}

void hf_progress_listen(hf_req *req, hf_progress_listener *listener, void *context) {
    *audience_of(req) = (audience){listener, context};
}

void hf_progress_report(hf_req *req, const char *doing, size_t done, size_t total) {
    const audience *to = audience_of(req);
    if (to->listener)
        to->listener(to->context, doing, done, total);
}
