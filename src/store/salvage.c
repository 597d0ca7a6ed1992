#include "store/salvage.h"

#include "base/file.h"
#include "base/text.h"

#include <sqlite3.h>
#include <string.h>

enum {
    HEADER_BYTES = 100,
    MAX_DAMAGE_BYTES = 200,
    SINGLE_STEPS = 1000, /* More rows than a page holds. */
    PRIVATE_FILE = 0600
};

/* SQLite's file header as every store has it, with the page count left for SQLite to measure. */
static const char HEADER[HEADER_BYTES] = {
    'S',      'Q', 'L',       'i', 't', 'e',      ' ',     'f',
    'o',      'r', 'm',       'a', 't', ' ',      '3',     [16] = 4096 >> 8,
    [18] = 2, 2,   [21] = 64, 32,  32,  [47] = 4, [59] = 1};

const char *hf_salvage_find_damage(hf_arena *arena, hf_db *db) {
    const char *verdict = hf_db_text(db, "PRAGMA integrity_check(1)", NULL);
    if (verdict && !hf_equal(verdict, "ok"))
        return hf_text_one_line(arena, hf_str_of(verdict), MAX_DAMAGE_BYTES);
    hf_db_exec(db, "INSERT INTO memory_search (memory_search) VALUES ('integrity-check')", NULL);
    return hf_db_status(db) == HF_ERR_CORRUPT ? "a part of it cannot be read" : NULL;
}

static hf_status copy_file(hf_req *req, const char *from, const char *to, bool mends_header) {
    hf_arena scratch = {0};
    hf_str bytes;
    hf_status status = hf_file_read(&scratch, from, SIZE_MAX / 8, &bytes, &req->err);
    if (status == HF_OK && mends_header && bytes.len >= HEADER_BYTES)
        memcpy((char *)bytes.ptr, HEADER, HEADER_BYTES);
    if (status == HF_OK)
        status = hf_file_write(&scratch, to, bytes, PRIVATE_FILE, &req->err);
    hf_arena_release(&scratch);
    return status;
}

static hf_status copy_store(hf_req *req, const char *from, const char *to, bool mends_header) {
    const char *log = hf_format(&req->arena, "%s-wal", from);
    HF_CHECK(hf_salvage_remove_log(req, to));
    if (hf_file_exists(log))
        HF_CHECK(copy_file(req, log, hf_format(&req->arena, "%s-wal", to), false));
    return copy_file(req, from, to, mends_header);
}

hf_status hf_salvage_remove_log(hf_req *req, const char *path) {
    HF_CHECK(hf_file_remove(hf_format(&req->arena, "%s-wal", path), &req->err));
    return hf_file_remove(hf_format(&req->arena, "%s-shm", path), &req->err);
}

hf_status hf_salvage_keep(hf_req *req, const char *path, const char **kept) {
    *kept = hf_format(&req->arena, "%s.damaged", path);
    for (int number = 2; hf_file_exists(*kept); number++)
        *kept = hf_format(&req->arena, "%s.damaged-%d", path, number);
    return copy_store(req, path, *kept, false);
}

/* A failed read is expected here, so these use SQLite directly and not the sticky connection. */
typedef struct {
    hf_arena *arena;
    sqlite3 *source;
    hf_db *fresh;
    const char *table;
    const char *columns; /* Those that both sides have: the source may be of an older schema. */
    sqlite3_stmt *insert;
    int64_t copied;
} transfer;

static void finalize(void *statement) {
    sqlite3_finalize(statement);
}

static sqlite3_stmt *prepare(hf_arena *arena, sqlite3 *handle, const char *sql) {
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(handle, sql, -1, &statement, NULL);
    hf_arena_defer(arena, finalize, statement);
    return statement;
}

/* Returns whether it reached the end. `*last` follows the column after the table's own, if any. */
static bool copy_rows(transfer *work, sqlite3_stmt *select, int64_t *last) {
    if (!select)
        return false;
    int count = sqlite3_bind_parameter_count(work->insert);
    int code;
    while ((code = sqlite3_step(select)) == SQLITE_ROW) {
        for (int i = 0; i < count; i++)
            sqlite3_bind_value(work->insert, i + 1, sqlite3_column_value(select, i));
        if (sqlite3_step(work->insert) == SQLITE_DONE)
            work->copied += sqlite3_changes(hf_db_handle(work->fresh));
        sqlite3_reset(work->insert);
        if (last)
            *last = HF_MAX(*last, sqlite3_column_int64(select, count));
    }
    sqlite3_reset(select);
    return code == SQLITE_DONE;
}

static sqlite3_stmt *select_rows(transfer *work, const char *extra_column, const char *clause) {
    return prepare(work->arena, work->source,
                   hf_format(work->arena, "SELECT %s%s FROM %s NOT INDEXED %s", work->columns,
                             extra_column, work->table, clause));
}

/* Goes on behind each bad page by asking for later rowids, in steps that grow if none answers. */
static void copy_around_gaps(transfer *work) {
    sqlite3_stmt *select = select_rows(work, ", rowid", "WHERE rowid >= ?1");
    int64_t last = 0;
    for (int64_t misses = 0; select && last < INT64_MAX / 4;) {
        int64_t start = last;
        sqlite3_bind_int64(select, 1, start + 1);
        if (copy_rows(work, select, &last))
            return;
        misses = last > start ? 0 : misses + 1;
        if (misses > 0)
            last += misses < SINGLE_STEPS ? 1 : 1 + last / SINGLE_STEPS;
    }
}

static void copy_from_the_end(transfer *work) {
    const char *order = hf_db_text(work->fresh,
                                   "SELECT 'ORDER BY ' || group_concat(name || ' DESC') FROM "
                                   "(SELECT name FROM pragma_table_info(?1) WHERE pk ORDER BY pk)",
                                   HF_VALUES(hf_text(work->table)));
    if (order)
        copy_rows(work, select_rows(work, "", order), NULL);
}

static bool passes_check(transfer *work) {
    sqlite3_stmt *check = prepare(work->arena, work->source,
                                  hf_format(work->arena, "PRAGMA quick_check(%s)", work->table));
    bool passes = check && sqlite3_step(check) == SQLITE_ROW &&
                  hf_equal((const char *)sqlite3_column_text(check, 0), "ok");
    sqlite3_reset(check);
    return passes;
}

static bool prepare_insert(transfer *work) {
    hf_arena *arena = work->arena;
    hf_strings known = hf_db_texts(work->fresh, "SELECT name FROM pragma_table_info(?1)",
                                   HF_VALUES(hf_text(work->table)));
    sqlite3_stmt *all =
        prepare(arena, work->source, hf_format(arena, "SELECT * FROM %s", work->table));
    hf_strings columns = {0};
    hf_strings marks = {0};
    for (int i = 0; i < sqlite3_column_count(all); i++) {
        if (hf_strings_contain(&known, sqlite3_column_name(all, i))) {
            hf_strings_add(arena, &columns, hf_format(arena, "[%s]", sqlite3_column_name(all, i)));
            hf_strings_add(arena, &marks, "?");
        }
    }
    work->columns = hf_strings_join(arena, &columns, ", ");
    work->insert =
        prepare(arena, hf_db_handle(work->fresh),
                hf_format(arena, "INSERT OR IGNORE INTO %s (%s) VALUES (%s)", work->table,
                          work->columns, hf_strings_join(arena, &marks, ", ")));
    return work->insert != NULL;
}

/* Returns whether the table was read whole, and adds to `*copied`. */
static bool copy_table(sqlite3 *source, hf_db *fresh, const char *table, int64_t *copied) {
    hf_arena scratch = {0};
    transfer work = {.arena = &scratch, .source = source, .fresh = fresh, .table = table};
    bool is_whole = false;
    if (prepare_insert(&work)) {
        is_whole = copy_rows(&work, select_rows(&work, "", ""), NULL) && passes_check(&work);
        if (!is_whole) {
            copy_around_gaps(&work);
            copy_from_the_end(&work);
        }
    }
    *copied += work.copied;
    hf_arena_release(&scratch);
    return is_whole;
}

static void copy_tables(hf_req *req, sqlite3 *damaged, hf_db *backup, hf_db *fresh,
                        hf_salvaged *result) {
    hf_strings tables = hf_db_texts(fresh,
                                    "SELECT name FROM sqlite_schema WHERE type = 'table' AND name "
                                    "NOT GLOB 'memory_search*' AND name NOT GLOB 'sqlite_*'",
                                    NULL);
    for (size_t i = 0; i < tables.count; i++)
        if (!copy_table(damaged, fresh, tables.items[i], &result->rescued))
            hf_strings_add(&req->arena, &result->incomplete, tables.items[i]);
    /* What a bad page yields may be no row at all. */
    result->rescued -= hf_db_exec(
        fresh, "DELETE FROM memory WHERE typeof(id) <> 'text' OR typeof(text) <> 'text'", NULL);
    result->rescued -= hf_db_exec(
        fresh, "DELETE FROM rule WHERE typeof(id) <> 'text' OR typeof(text) <> 'text'", NULL);
    for (size_t i = 0; backup && i < result->incomplete.count; i++)
        copy_table(hf_db_handle(backup), fresh, result->incomplete.items[i], &result->from_backup);
}

hf_status hf_salvage(hf_req *req, const char *kept, hf_db *backup, hf_db *fresh,
                     hf_salvaged *result) {
    *result = (hf_salvaged){0};
    const char *draft = hf_format(&req->arena, "%s.part", kept);
    hf_status status = copy_store(req, kept, draft, true);
    if (status == HF_OK) {
        sqlite3 *damaged = NULL;
        sqlite3_open_v2(draft, &damaged, SQLITE_OPEN_READWRITE, NULL);
        sqlite3_db_config(damaged, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        /* With a writable schema SQLite puts up with a short file and with bad schema rows. */
        sqlite3_exec(damaged, "PRAGMA writable_schema=ON; PRAGMA cell_size_check=ON", NULL, NULL,
                     NULL);
        hf_db_begin(fresh);
        copy_tables(req, damaged, backup, fresh, result);
        status = hf_db_end(fresh, HF_OK);
        sqlite3_close(damaged);
    }
    hf_err ignored;
    hf_file_remove(draft, &ignored);
    hf_salvage_remove_log(req, draft);
    return status;
}
