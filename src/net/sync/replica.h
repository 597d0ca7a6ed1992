/* replica.h: this store's side of a sync. Each function is one short transaction, so that a sync
 * never keeps a hook waiting for the network, and can be killed at any moment. */
#pragma once

#include "net/sync/server.h"

typedef struct {
    hf_req *req;
    size_t received;
    size_t sent;
    hf_strings notes;
} hf_replica;

/* Chooses the items `ids` for the fleet, and enters what has changed since the last sync. */
hf_status hf_replica_gather(hf_replica *replica, const hf_strings *ids, size_t *refused);

/* The first write that this store may not have seen. With `afresh`, or if the server is not the one
 * that it knew, it forgets what it believed the server to have. */
hf_status hf_replica_resume(hf_replica *replica, const hf_server_state *server, bool afresh,
                            int64_t *cursor);

/* Merges the server's items in. A `cursor` that is not 0 is saved with them. */
hf_status hf_replica_receive(hf_replica *replica, const hf_server_items *items, int64_t cursor);

/* The next batch that the server lacks, after the id `*after`, which is NULL past the last. */
hf_status hf_replica_unsent(hf_replica *replica, hf_arena *arena, const char **after,
                            hf_server_items *items);

int64_t hf_replica_count_unsent(hf_db *db);
