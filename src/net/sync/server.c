#include "net/sync/server.h"

#include "base/embedded.h"
#include "base/json.h"
#include "base/text.h"

#include <inttypes.h>
#include <libpq-fe.h>
#include <stdlib.h>

/* The values for $2, $3, ...; $1 is always the project. */
#define VALUES(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    MAX_VALUES = 4,
    MAX_CAUSE_BYTES = 400
};

struct hf_server {
    hf_req *req;
    PGconn *connection;
    const char *project;
};

static void close_connection(void *connection) {
    PQfinish(connection);
}

static void clear_result(void *result) {
    PQclear(result);
}

static void ignore_notice(void *context, const char *message) {
    (void)context;
    (void)message;
}

static const char *cause_of(hf_req *req, const char *message) {
    return hf_text_one_line(&req->arena, hf_str_trim(hf_str_of(message)), MAX_CAUSE_BYTES);
}

static hf_status check(hf_server *server, const PGresult *result) {
    hf_req *req = server->req;
    if (PQresultStatus(result) == PGRES_COMMAND_OK || PQresultStatus(result) == PGRES_TUPLES_OK)
        return HF_OK;
    const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *cause = cause_of(req, hf_or(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY),
                                            PQerrorMessage(server->connection)));
    if (hf_str_among(hf_str_of(code), "3F000 42P01"))
        return hf_fail(&req->err, HF_ERR_NOT_FOUND,
                       "the database is not set up; its owner can run 'holdfast sync setup'");
    if (hf_equal(code, "42501"))
        return hf_fail(&req->err, HF_ERR_REFUSED,
                       "the server refused: %s; ask the database's owner", cause);
    if (hf_equal(code, "42704"))
        return hf_fail(&req->err, HF_ERR_NOT_FOUND, "%s; create it on the server first", cause);
    return hf_fail(&req->err, HF_ERR_IO,
                   "the server failed: %s; nothing is lost, and the next sync goes on from here",
                   cause);
}

static hf_status run_script(hf_server *server, const char *sql) {
    PGresult *result = PQexec(server->connection, sql);
    hf_status status = check(server, result);
    PQclear(result);
    return status;
}

/* `*result` lives as long as `arena`. */
static hf_status query(hf_server *server, hf_arena *arena, const char *sql,
                       const char *const *values, PGresult **result) {
    const char *all[MAX_VALUES] = {server->project};
    int count = 1;
    for (; values && *values && count < MAX_VALUES; values++)
        all[count++] = *values;
    *result = PQexecParams(server->connection, sql, count, NULL, all, NULL, NULL, 0);
    hf_arena_defer(arena, clear_result, *result);
    return check(server, *result);
}

hf_server *hf_server_connect(hf_req *req, const char *connection, const char *project) {
    /* libpq's own complaint could quote the password, and it takes a bare word for a database on
     * its default server, which nobody asked for. */
    PQconninfoOption *options = PQconninfoParse(connection, NULL);
    bool is_well_formed = options != NULL;
    PQconninfoFree(options);
    if (!is_well_formed) {
        hf_fail(&req->err, HF_ERR_INVALID,
                "the server's connection string is malformed; write it like "
                "postgresql://ROLE@HOST/DATABASE or 'host=HOST dbname=DATABASE'");
        return NULL;
    }
    /* What the string says overrides the keys before it. */
    const char *const keys[] = {"connect_timeout",
                                "tcp_user_timeout",
                                "keepalives_idle",
                                "fallback_application_name",
                                "dbname",
                                "client_encoding",
                                NULL};
    const char *const values[] = {"10", "60000", "30", "holdfast", connection, "UTF8", NULL};
    hf_server *server = HF_NEW(&req->arena, hf_server, 1);
    *server = (hf_server){req, PQconnectdbParams(keys, values, 1), project};
    hf_arena_defer(&req->arena, close_connection, server->connection);
    if (PQstatus(server->connection) != CONNECTION_OK) {
        hf_fail(&req->err, HF_ERR_IO,
                "cannot connect: %s (all else works meanwhile, and the next sync catches up)",
                cause_of(req, PQerrorMessage(server->connection)));
        return NULL;
    }
    PQsetNoticeProcessor(server->connection, ignore_notice, NULL);
    const char *settings = "SET statement_timeout = '60s'; SET synchronous_commit = on; "
                           "SET default_transaction_isolation = 'read committed'";
    return run_script(server, settings) == HF_OK ? server : NULL;
}

hf_status hf_server_set_up(hf_server *server) {
    return run_script(server, hf_embedded_get("packs/sync/server.sql").ptr);
}

hf_status hf_server_grant(hf_server *server, const char *role, bool may_write) {
    PGresult *result;
    return query(server, &server->req->arena,
                 "INSERT INTO holdfast.access VALUES ($1, quote_ident($2)::regrole, $3) "
                 "ON CONFLICT (project, role) DO UPDATE SET may_write = excluded.may_write",
                 VALUES(role, may_write ? "true" : "false"), &result);
}

hf_status hf_server_revoke(hf_server *server, const char *role) {
    PGresult *result;
    HF_CHECK(query(server, &server->req->arena,
                   "DELETE FROM holdfast.access WHERE project = $1 AND "
                   "role = quote_ident($2)::regrole RETURNING 1",
                   VALUES(role), &result));
    if (PQntuples(result) > 0)
        return HF_OK;
    return hf_fail(&server->req->err, HF_ERR_NOT_FOUND,
                   "'%s' has no grant for '%s'; the table holdfast.access lists them", role,
                   server->project);
}

static int64_t number_at(const PGresult *result, int row, int column) {
    return strtoll(PQgetvalue(result, row, column), NULL, 10);
}

hf_status hf_server_read_state(hf_server *server, hf_server_state *state) {
    hf_req *req = server->req;
    PGresult *result;
    HF_CHECK(query(server, &req->arena,
                   "SELECT NOT row_security_active('holdfast.item') OR "
                   "(SELECT bool_or(may_write) FROM holdfast.access WHERE project = $1), "
                   "concat_ws(' ', $1::text, pg_postmaster_start_time() AT TIME ZONE 'UTC', "
                   "current_database(), pg_relation_filenode('holdfast.item')), "
                   "pg_snapshot_xmin(now), pg_snapshot_xmax(now) FROM pg_current_snapshot() AS now",
                   NULL, &result));
    if (PQgetisnull(result, 0, 0))
        return hf_fail(&req->err, HF_ERR_REFUSED,
                       "the role '%s' has no access to the project '%s'; the database's owner can "
                       "give it with 'holdfast sync grant'",
                       PQuser(server->connection), server->project);
    *state = (hf_server_state){.may_write = hf_equal(PQgetvalue(result, 0, 0), "t"),
                               .identity = PQgetvalue(result, 0, 1),
                               .oldest_open = number_at(result, 0, 2),
                               .next_write = number_at(result, 0, 3)};
    return HF_OK;
}

static hf_status read_items(hf_server *server, hf_arena *arena, const char *sql,
                            const char *const *values, hf_server_items *items) {
    PGresult *result;
    HF_CHECK(query(server, arena, sql, values, &result));
    *items = (hf_server_items){0};
    for (int row = 0; row < PQntuples(result); row++)
        *HF_PUSH(arena, items) = (hf_server_item){
            PQgetvalue(result, row, 0), PQgetvalue(result, row, 1), number_at(result, row, 2)};
    return HF_OK;
}

hf_status hf_server_read_after(hf_server *server, hf_arena *arena, hf_server_item after,
                               hf_server_items *items) {
    return read_items(server, arena,
                      "SELECT id, version, write FROM holdfast.item WHERE project = $1 AND "
                      "(write, id) > ($2::xid8, $3) ORDER BY write, id LIMIT $4",
                      VALUES(hf_format(arena, "%" PRId64, after.write), after.id,
                             hf_format(arena, "%d", HF_SYNC_BATCH)),
                      items);
}

hf_status hf_server_offer(hf_server *server, hf_arena *arena, const hf_server_items *items,
                          hf_server_items *present) {
    hf_json *rows = hf_json_array(arena);
    hf_json *ids = hf_json_array(arena);
    for (size_t i = 0; i < items->count; i++) {
        hf_json *row = hf_json_push_object(rows);
        hf_json_set_text(row, "id", items->items[i].id);
        hf_json_set_text(row, "version", items->items[i].version);
        hf_json_set_int(row, "replaces", items->items[i].write);
        hf_json_push_text(ids, items->items[i].id);
    }
    /* Every client locks rows in the order of their ids, so none can deadlock. */
    PGresult *result;
    HF_CHECK(query(server, arena,
                   "INSERT INTO holdfast.item (project, id, version, replaces) "
                   "SELECT $1, id, version, replaces FROM json_to_recordset($2) "
                   "AS offered (id text, version text, replaces xid8) ORDER BY id COLLATE \"C\" "
                   "ON CONFLICT (project, id) DO UPDATE "
                   "SET version = excluded.version, replaces = excluded.replaces "
                   "WHERE item.write = excluded.replaces",
                   VALUES(hf_json_dump(arena, rows)), &result));
    return read_items(server, arena,
                      "SELECT id, version, write FROM holdfast.item WHERE project = $1 AND "
                      "id = ANY (ARRAY(SELECT json_array_elements_text($2)))",
                      VALUES(hf_json_dump(arena, ids)), present);
}
