/* gauge.h: how full the main agent's context is. Only the status line learns that from the host, so
 * it leaves each reading for the hooks in a small file: it must never wait for the store. */
#pragma once

#include "store/request.h"

enum {
    HF_GAUGE_UNKNOWN = -1
};

/* All of these are for the request's session. */
void hf_gauge_write(hf_req *req, int percent);
int hf_gauge_read(hf_req *req);

/* After a compaction: the reading is unknown until a different one is written. */
void hf_gauge_void(hf_req *req);

/* Also takes the readings that crashed sessions left. */
void hf_gauge_remove(hf_req *req);

/* How many of `limit` items a prompt still gets. */
size_t hf_gauge_shrink(hf_req *req, size_t limit);

typedef struct {
    HF_LIST(int) percents;
    const char *problem; /* NULL unless the setting has an entry that is no percentage. */
} hf_gauge_levels;

hf_gauge_levels hf_gauge_configured_levels(hf_req *req);
