/* minimal_store.c: the least that a hook with a SQLite store can do: read its input, open, read a
 * row, write one and commit. Usage: minimal_store DATABASE */
#include "base/file.h"
#include "store/db.h"

#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    hf_arena arena = {0};
    hf_err err = {0};
    hf_str input;
    if (argc != 2 ||
        hf_file_read_stream(&arena, STDIN_FILENO, "stdin", 1 << 20, &input, &err) != HF_OK)
        return 2;
    hf_db *db = hf_db_open(&arena, argv[1], 1000, &err);
    if (db) {
        hf_db_begin(db);
        hf_db_script(db, "CREATE TABLE IF NOT EXISTS event (id INTEGER PRIMARY KEY, text TEXT)");
        int64_t last = hf_db_int(db, "SELECT max(id) FROM event", NULL);
        hf_db_exec(db, "INSERT INTO event VALUES (?1, ?2)",
                   HF_VALUES(hf_int(last + 1), hf_slice(input)));
        hf_db_end(db, HF_OK);
    }
    hf_arena_release(&arena);
    if (err.status != HF_OK)
        fprintf(stderr, "%s\n", err.message);
    return err.status != HF_OK;
}
