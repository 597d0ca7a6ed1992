#include "memory/purge_store.h"

#include "code/anchor.h"
#include "journal/retention.h"
#include "memory/change.h"
#include "memory/search_index.h"

#include <sqlite3.h>

/* Names and codes of our own, which a short passage could equal by chance. */
static const char STRUCTURAL_COLUMNS[] =
    "id kind state origin actor action session agent host parent worktree transcript head";

/* The SQL functions erase_passage(text) and erase_traces(text): NULL if there is nothing to erase.
 */
static void erase_function(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    if (sqlite3_value_type(values[0]) != SQLITE_TEXT)
        return;
    hf_arena scratch = {0};
    const char *text = (const char *)sqlite3_value_text(values[0]);
    const char *erased = hf_erase(sqlite3_user_data(context), &scratch, hf_str_of(text));
    if (erased)
        sqlite3_result_text(context, erased, -1, SQLITE_TRANSIENT);
    hf_arena_release(&scratch);
}

static void define_function(hf_db *db, const char *name, const hf_eraser *eraser) {
    sqlite3_create_function(hf_db_handle(db), name, 1, SQLITE_UTF8, (void *)eraser, erase_function,
                            NULL, NULL);
}

static void leave_tombstone(hf_req *req, hf_db *db, const char *id) {
    hf_memory memory = hf_memory_get(req, db, id);
    if (!memory.id)
        return;
    hf_memory tombstone = {.id = id,
                           .text = "",
                           .kind = memory.kind,
                           .topic = "",
                           .origin = memory.origin,
                           .created_ms = memory.created_ms,
                           .valid_from_ms = memory.valid_from_ms,
                           .changed_ms = req->now_ms};
    hf_memory_end(&tombstone, HF_MEMORY_PURGED, memory.successor, req->now_ms);
    hf_memory_update(req, db, &tombstone);
    hf_change_drop_memory(db, id);
    hf_anchor_remove(db, id);
    hf_db_exec(db, "UPDATE audit SET detail = ?2 WHERE subject = ?1",
               HF_VALUES(hf_text(id), hf_text(HF_ERASED)));
    hf_journal_erase_memory(db, id);
}

static bool erase_field(hf_arena *arena, const hf_eraser *eraser, const char **field) {
    const char *erased = hf_erase(eraser, arena, hf_str_of(*field));
    *field = hf_or(erased, *field);
    return erased != NULL;
}

/* Returns whether what the memory says has changed, and not only its evidence. */
static bool erase_in_memory(hf_arena *arena, const hf_eraser *eraser, hf_memory *memory) {
    const char **fields[] = {&memory->text, &memory->key, &memory->entity, &memory->target};
    bool changed = false;
    for (size_t i = 0; i < HF_COUNT(fields); i++)
        changed |= erase_field(arena, eraser, fields[i]);
    for (size_t i = 0; i < memory->reasons.count; i++)
        changed |= erase_field(arena, eraser, &memory->reasons.items[i]);
    for (size_t i = 0; i < memory->rejected.count; i++)
        changed |= erase_field(arena, eraser, &memory->rejected.items[i]);
    erase_field(arena, eraser, &memory->evidence);
    return changed;
}

static hf_status refuse(hf_req *req, const char *holder) {
    return hf_fail(&req->err, HF_ERR_REFUSED,
                   "%s has the same words, and purging would change it; the user can run this at a "
                   "terminal",
                   holder);
}

static hf_status erase_in_memories(hf_req *req, hf_db *db, const hf_purge_target *target,
                                   bool may_alter_guarded, hf_strings *altered) {
    hf_memories quoting =
        hf_memory_select(req, db,
                         "coalesce(erase_passage(text), erase_passage(key), erase_passage(entity), "
                         "erase_passage(target), erase_passage(reasons), erase_passage(rejected), "
                         "erase_passage(evidence)) IS NOT NULL",
                         NULL);
    for (size_t i = 0; i < quoting.count; i++) {
        hf_memory *memory = &quoting.items[i];
        if (erase_in_memory(&req->arena, &target->passage, memory)) {
            if (!may_alter_guarded && hf_memory_is_guarded(memory))
                return refuse(req, memory->id);
            hf_strings_add_unique(&req->arena, altered, memory->id);
        }
        hf_memory_update(req, db, memory);
    }
    return HF_OK;
}

/* Goes by the schema, not by a list, so that a table added later is not missed. */
static hf_status erase_in_table(hf_req *req, hf_db *db, const char *table, bool may_alter_rules) {
    bool holds_rules = hf_equal(table, "rule");
    const char *function = holds_rules ? "erase_passage" : "erase_traces";
    hf_strings columns =
        hf_db_texts(db, "SELECT name FROM pragma_table_info(?1) WHERE name NOT GLOB '*[^a-z0-9_]*'",
                    HF_VALUES(hf_text(table)));
    for (size_t i = 0; i < columns.count; i++) {
        const char *column = columns.items[i];
        if (hf_str_among(hf_str_of(column), STRUCTURAL_COLUMNS))
            continue;
        const char *erased = hf_format(&req->arena, "%s(\"%s\")", function, column);
        const char *sql =
            hf_format(&req->arena, "UPDATE OR REPLACE \"%s\" SET \"%s\" = %s WHERE %s IS NOT NULL",
                      table, column, erased, erased);
        if (hf_db_exec(db, sql, NULL) > 0 && holds_rules && !may_alter_rules)
            return refuse(req, "a rule");
    }
    return hf_db_status(db);
}

static hf_status erase_rows(hf_req *req, hf_db *db, const hf_purge_target *target,
                            bool may_alter_guarded, hf_strings *altered) {
    for (size_t i = 0; i < target->ids.count; i++)
        leave_tombstone(req, db, target->ids.items[i]);
    HF_CHECK(erase_in_memories(req, db, target, may_alter_guarded, altered));
    /* Undoing to a version with holes would be worse than not undoing. */
    hf_db_exec(db,
               "DELETE FROM memory_change WHERE batch IN (SELECT batch FROM memory_change WHERE "
               "erase_traces(earlier) IS NOT NULL)",
               NULL);
    hf_strings tables = hf_db_texts(
        db,
        "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT "
        "GLOB '*[^a-z0-9_]*' AND name NOT GLOB 'sqlite_*' AND name <> 'memory'",
        NULL);
    for (size_t i = 0; i < tables.count; i++)
        HF_CHECK(erase_in_table(req, db, tables.items[i], may_alter_guarded));
    hf_search_index_scrub(db);
    return HF_OK;
}

hf_status hf_purge_store(hf_req *req, hf_db *db, const hf_purge_target *target,
                         bool may_alter_guarded, hf_strings *altered) {
    define_function(db, "erase_passage", &target->passage);
    define_function(db, "erase_traces", &target->traces);
    hf_status status = hf_db_begin(db);
    return hf_db_end(db, status == HF_OK ? erase_rows(req, db, target, may_alter_guarded, altered)
                                         : status);
}

hf_status hf_purge_free_pages(hf_req *req, hf_db *db) {
    hf_db_script(db, "VACUUM");
    HF_CHECK(hf_db_status(db));
    if (hf_db_checkpoint(db))
        return HF_OK;
    return hf_fail(&req->err, HF_ERR_BUSY,
                   "another process is reading '%s', so its log still has the text; close that "
                   "process and purge again",
                   hf_db_path(db));
}
