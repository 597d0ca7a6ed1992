#include "store/schema.h"

#include "base/embedded.h"

/* 0 for an embedded file that is not a migration. */
static int version_of(const hf_embedded *file) {
    int64_t version = 0;
    if (hf_starts(file->name, "sql/"))
        hf_str_to_int(hf_str_slice(hf_str_of(file->name), 4, 7), &version);
    return (int)version;
}

int hf_schema_version(void) {
    int latest = 0;
    for (const hf_embedded *file = hf_embedded_files; file->name; file++)
        latest = HF_MAX(latest, version_of(file));
    return latest;
}

static int stored_version(hf_db *db) {
    return (int)hf_db_int(db, "PRAGMA user_version", NULL);
}

static hf_status apply_migrations(hf_arena *arena, hf_db *db) {
    hf_db_begin(db);
    /* Read again under the lock: another process may have migrated meanwhile. */
    int found = stored_version(db);
    for (const hf_embedded *file = hf_embedded_files; file->name; file++) {
        if (version_of(file) > found) {
            hf_db_script(db, file->content.ptr);
            hf_db_script(db, hf_format(arena, "PRAGMA user_version = %d", version_of(file)));
        }
    }
    return hf_db_end(db, HF_OK);
}

hf_status hf_schema_migrate(hf_arena *arena, hf_db *db, hf_err *err) {
    int found = stored_version(db);
    int latest = hf_schema_version();
    HF_CHECK(hf_db_status(db));
    if (found == latest)
        return HF_OK;
    if (found > latest)
        return hf_fail(err, HF_ERR_SCHEMA,
                       "'%s' has schema %d, but this build reads up to %d; upgrade holdfast to "
                       "open it",
                       hf_db_path(db), found, latest);
    if (found > 0)
        HF_CHECK(hf_db_copy(db, hf_format(arena, "%s.schema-%d.bak", hf_db_path(db), found)));
    return apply_migrations(arena, db);
}

const char *hf_meta_get(hf_db *db, const char *key) {
    return hf_db_text(db, "SELECT value FROM meta WHERE key = ?1", HF_VALUES(hf_text(key)));
}

void hf_meta_set(hf_db *db, const char *key, const char *value) {
    if (value)
        hf_db_exec(db, "REPLACE INTO meta VALUES (?1, ?2)",
                   HF_VALUES(hf_text(key), hf_text(value)));
    else
        hf_db_exec(db, "DELETE FROM meta WHERE key = ?1", HF_VALUES(hf_text(key)));
}
