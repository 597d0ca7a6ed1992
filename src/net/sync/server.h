/* server.h: one project's items on a PostgreSQL server. All of libpq is behind this header. */
#pragma once

#include "store/request.h"

enum {
    HF_SYNC_BATCH = 200 /* Items to a statement, and to a transaction of the local store. */
};

typedef struct hf_server hf_server;

typedef struct {
    const char *id;
    const char *version; /* As hf_version_dump() gives it. */
    int64_t write;       /* The server's transaction that stored it; 0 for none. */
} hf_server_item;

typedef HF_LIST(hf_server_item) hf_server_items;

typedef struct {
    bool may_write;
    const char *identity; /* Changes whenever writes may have been lost: a restore, a failover. */
    int64_t oldest_open;  /* Every write before this one has committed or never will. */
    int64_t next_write;
} hf_server_state;

/* Lives as long as `req`, and describes its failures there. NULL if it cannot be reached. */
hf_server *hf_server_connect(hf_req *req, const char *connection, const char *project);

hf_status hf_server_set_up(hf_server *server);
hf_status hf_server_grant(hf_server *server, const char *role, bool may_write);
hf_status hf_server_revoke(hf_server *server, const char *role);

/* Fails if this role may not read the project. */
hf_status hf_server_read_state(hf_server *server, hf_server_state *state);

/* The next batch in the order of (write, id). Results are allocated in `arena`. */
hf_status hf_server_read_after(hf_server *server, hf_arena *arena, hf_server_item after,
                               hf_server_items *items);

/* Stores each item whose `write` is still the server's, so that no version is replaced unseen.
 * `present` gets what the server has for each afterwards: ours, or one to merge with. */
hf_status hf_server_offer(hf_server *server, hf_arena *arena, const hf_server_items *items,
                          hf_server_items *present);
