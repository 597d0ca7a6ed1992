/* world_model.c: world-model-mcp's folder of SQLite files. Its entities and relationships are left,
 * since `index` reads those from the code, and so are its logs of events and test runs. */
#include "share/formats.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "code/anchor.h"
#include "rules/bugs/fix.h"
#include "rules/instructions.h"
#include "share/corrections.h"
#include "share/foreign_db.h"
#include "share/memory_files.h"

#include <string.h>

static const char DATABASES[] = "facts.db constraints.db decisions.db annotations.db";
static const char JSON_COLUMNS[] = "examples agent_proposal human_correction";

/* Without a model, every correction but two goes into one row of this name. */
static const char CATCH_ALL[] = "user_preference";

/* Naming one of the files means the folder. */
static const char *folder_of(const hf_importer *import) {
    bool names_file = hf_str_among(hf_str_of(hf_path_name(import->path)), DATABASES);
    return names_file ? hf_path_parent(&import->req->arena, import->path) : import->path;
}

static bool detect(const hf_importer *import) {
    hf_strings names = hf_dir_list(&import->req->arena, folder_of(import));
    for (size_t i = 0; i < names.count; i++)
        if (hf_str_among(hf_str_of(names.items[i]), DATABASES))
            return true;
    return false;
}

static const hf_json *load(hf_importer *import, const char *table) {
    hf_arena *arena = &import->req->arena;
    import->file = hf_format(arena, "%s/%s.db", folder_of(import), table);
    hf_file_info file = hf_file_stat(import->file);
    if (file.type != HF_FILE_REGULAR || file.size == 0)
        return NULL;
    const char *problem;
    const hf_json *rows = hf_foreign_rows(arena, import->file, table, JSON_COLUMNS, &problem);
    if (problem)
        hf_import_reject(import, 0, problem);
    return rows;
}

static int64_t time_at(const hf_json *row, const char *column) {
    return hf_import_local_time(hf_json_text(row, column));
}

static const char *add(hf_importer *import, const hf_json *row, hf_memory memory) {
    hf_arena *arena = &import->req->arena;
    const char *own_id = hf_json_text(row, "id");
    memory.key = hf_or(memory.key, own_id);
    const char *identity = hf_format(arena, "%s %s", hf_or(own_id, ""), memory.text);
    return hf_import_statement(import, arena, memory, identity);
}

/* "src/a.py" or "src/a.py:10-24"; NULL unless that is a file here. */
static const char *evidence_file(hf_req *req, const char *evidence) {
    hf_str path = hf_str_of(evidence);
    path = hf_str_slice(path, 0, hf_str_find(path, ":"));
    const char *local = hf_foreign_file_pattern(req, hf_str_copy(&req->arena, path));
    const char *file = local ? hf_project_file(&req->arena, &req->project, local) : NULL;
    return file && hf_file_stat(file).type == HF_FILE_REGULAR ? local : NULL;
}

static void tie_to_code(hf_importer *import, const char *id, const hf_memory *fact,
                        const char *path) {
    hf_req *req = import->req;
    if (!hf_equal(fact->kind, "fix")) {
        hf_anchor_add(req, import->db, id, hf_path_join(&req->arena, req->project.root, path));
        return;
    }
    hf_bug bug = {.story = fact->text,
                  .source = "stated",
                  .origin = HF_ORIGIN_IMPORT,
                  .at_ms = fact->valid_from_ms};
    hf_fix place = {
        .path = path, .symbol = "", .above = "", .removed = "", .added = "", .below = ""};
    import->bugs += hf_fixes_save(req, import->db, &bug, &(hf_fixes){&place, 1, 1});
}

static const char *kind_of(const hf_json *fact) {
    const char *evidence = hf_json_text(fact, "evidence_type");
    const char *content = hf_json_text(fact, "content_type");
    if (hf_equal(evidence, "bug_fix"))
        return "fix";
    if (hf_equal(evidence, "user_correction"))
        return "correction";
    return hf_equal(content, "rule")        ? "preference"
           : hf_equal(content, "procedure") ? "pattern"
                                            : NULL;
}

/* Decay and deletion set `invalid_at` and leave the status. */
static void set_validity(const hf_json *fact, int64_t now_ms, hf_memory *memory) {
    int64_t expiry_ms = time_at(fact, "expires_at");
    const char *influence = hf_json_text(fact, "influence_state");
    memory->valid_from_ms = time_at(fact, "valid_at");
    memory->valid_to_ms = time_at(fact, "invalid_at");
    if (!memory->valid_to_ms && expiry_ms && expiry_ms <= now_ms)
        memory->valid_to_ms = expiry_ms;
    memory->review_ms = hf_equal(influence, "pending_review") ? now_ms : expiry_ms;
    if (hf_equal(influence, "blocked"))
        memory->state = HF_MEMORY_ARCHIVED;
    else if (memory->valid_to_ms || hf_json_get(fact, "invalid_at") ||
             hf_equal(hf_json_text(fact, "status"), "superseded"))
        memory->state = HF_MEMORY_SUPERSEDED;
}

/* Seeding writes a fact for each symbol and file, and ingesting one for each pull request. */
static bool is_bookkeeping(hf_req *req, const char *text) {
    hf_regex **pattern = hf_req_cache(req, DATABASES, sizeof *pattern);
    if (!*pattern)
        *pattern =
            hf_regex_builtin(&req->arena,
                             "^(?:(?:api|class|file|function|package) \\S+(?: \\S+)? exists in .+"
                             "|File .+ seeded with \\d+ entities"
                             "|PR #\\d+ review comments ingested from \\S+)$",
                             0);
    return hf_regex_test(*pattern, hf_str_of(text));
}

/* The evidence "memory:PATH" marks a whole file of its memory-tool backend. */
static const char *memory_file_of(hf_importer *import, const hf_json *fact) {
    const char *evidence = hf_json_text(fact, "evidence_path");
    if (!hf_starts(evidence, "memory:"))
        return NULL;
    const char *given = evidence + strlen("memory:");
    return hf_memory_path_check(
        import->req, hf_starts(given, HF_MEMORY_FILE_ROOT "/")
                         ? given
                         : hf_format(&import->req->arena, HF_MEMORY_FILE_ROOT "/%s", given));
}

static const char *read_fact(hf_importer *import, const hf_json *fact) {
    hf_req *req = import->req;
    hf_memory memory = {.text = hf_json_text(fact, "fact_text"), .kind = kind_of(fact)};
    if (hf_empty(memory.text))
        return "the fact has no text";
    if (is_bookkeeping(req, memory.text))
        return NULL;
    set_validity(fact, req->now_ms, &memory);
    memory.key = memory_file_of(import, fact);
    memory.topic = memory.key ? HF_MEMORY_FILE_TOPIC : NULL;
    /* It notes the same thing again at each edit. */
    if (memory.state == HF_MEMORY_ACTIVE && !memory.key &&
        !hf_map_mark(
            &req->arena, &import->repeats,
            hf_str_of(hf_format(&req->arena, "%s %s",
                                hf_or(hf_json_text(fact, "evidence_path"), ""), memory.text)))) {
        import->known++;
        return NULL;
    }
    const char *id = add(import, fact, memory);
    if (!id || memory.state != HF_MEMORY_ACTIVE || import->db == req->opened_user_db)
        return NULL;
    const char *path = evidence_file(req, hf_json_text(fact, "evidence_path"));
    if (path)
        tie_to_code(import, id, &memory, path);
    return NULL;
}

static const char *read_annotation(hf_importer *import, const hf_json *row) {
    hf_memory memory = {.text = hf_json_text(row, "rationale"), .kind = "note"};
    hf_time_parse(hf_str_of(hf_json_text(row, "timestamp")), &memory.valid_from_ms); /* In UTC. */
    if (hf_empty(memory.text))
        return "the annotation has no text";
    add(import, row, memory);
    return NULL;
}

static void read_table(hf_importer *import, const char *table,
                       const char *(*read)(hf_importer *, const hf_json *)) {
    const hf_json *rows = load(import, table);
    for (size_t i = 0; i < hf_json_count(rows); i++) {
        const char *problem = read(import, hf_json_at(rows, i));
        if (problem)
            hf_import_reject(import, i + 1, problem);
    }
}

static bool add_rule(hf_importer *import, hf_rule rule, const hf_json *constraint) {
    rule.severity = hf_severity_parse(hf_json_text(constraint, "severity"));
    rule.created_ms = time_at(constraint, "created_at");
    rule.how = "world-model";
    return rule.matcher && !hf_import_rule(import, &rule);
}

/* A correction in the catch-all row is a rule of its own, and `split` gets what it is against. Any
 * other decision is a memory. */
static void read_decision(hf_importer *import, const hf_json *decision, const hf_json *catch_all,
                          hf_map *split) {
    hf_arena *arena = &import->req->arena;
    const char *wrong = hf_proposal_text(arena, hf_json_get(decision, "agent_proposal"));
    const char *right = hf_proposal_text(arena, hf_json_get(decision, "human_correction"));
    const char *learned = hf_json_text(decision, "constraint_learned_id");
    if (learned && wrong && hf_equal(learned, hf_json_text(catch_all, "id"))) {
        hf_map_mark(arena, split, hf_str_of(wrong));
        hf_rule rule =
            hf_rule_of_correction(import->req, wrong, right, hf_json_text(decision, "file_path"),
                                  hf_json_text(decision, "reasoning"));
        if (add_rule(import, rule, catch_all))
            return;
    }
    hf_memory memory = hf_memory_of_decision(arena, decision);
    memory.valid_from_ms = time_at(decision, "timestamp");
    if (memory.text)
        add(import, decision, memory);
}

/* The two built-in rules keep stock examples, and are matched by their name. */
static const char *wrong_code(const hf_json *constraint, const hf_json *example) {
    const char *name = hf_json_text(constraint, "rule_name");
    if (hf_equal(name, "no-console"))
        return "console.log";
    return hf_equal(name, "no-var") ? "var" : hf_json_text(example, "incorrect");
}

/* Its examples give the rules, or else its words; if neither does, it is a preference. */
static void read_constraint(hf_importer *import, const hf_json *row, const hf_map *split) {
    hf_req *req = import->req;
    const char *text = hf_or(hf_json_text(row, "description"), hf_json_text(row, "rule_name"));
    const char *pattern = hf_json_text(row, "file_pattern");
    const hf_json *examples = hf_json_get(row, "examples");
    bool is_catch_all = hf_equal(hf_json_text(row, "rule_name"), CATCH_ALL);
    bool is_covered = is_catch_all && split->count > 0;
    for (size_t i = 0; i < HF_MAX(hf_json_count(examples), 1); i++) {
        const char *wrong = wrong_code(row, hf_json_at(examples, i));
        const char *right = hf_json_text(hf_json_at(examples, i), "correct");
        if (wrong && !(is_catch_all && hf_map_get(split, hf_str_of(wrong))))
            is_covered |=
                add_rule(import, hf_rule_of_correction(req, wrong, right, pattern, text), row);
    }
    hf_rules stated = hf_instructions_read(&req->arena, hf_str_of(is_covered ? "" : text));
    const char *files = hf_foreign_file_pattern(req, pattern);
    for (size_t i = 0; i < stated.count; i++) {
        if (files && !hf_json_get(stated.items[i].matcher, "path"))
            hf_json_set_text(stated.items[i].matcher, "files", files);
        is_covered |= add_rule(import, stated.items[i], row);
    }
    if (!is_covered && text)
        add(import, row,
            (hf_memory){.text = files ? hf_format(&req->arena, "In %s: %s", files, text) : text,
                        .kind = "preference",
                        .valid_from_ms = time_at(row, "created_at")});
}

static hf_status read_all(hf_importer *import) {
    read_table(import, "facts", read_fact);
    read_table(import, "annotations", read_annotation);
    const hf_json *constraints = load(import, "constraints");
    const hf_json *decisions = load(import, "decisions");
    const hf_json *catch_all = NULL;
    for (size_t i = 0; i < hf_json_count(constraints); i++)
        if (hf_equal(hf_json_text(hf_json_at(constraints, i), "rule_name"), CATCH_ALL))
            catch_all = hf_json_at(constraints, i);
    hf_map split = {0};
    for (size_t i = 0; i < hf_json_count(decisions); i++)
        read_decision(import, hf_json_at(decisions, i), catch_all, &split);
    for (size_t i = 0; i < hf_json_count(constraints); i++)
        read_constraint(import, hf_json_at(constraints, i), &split);
    return hf_db_status(import->db);
}

const hf_store_format hf_world_model_format = {
    .name = "world-model",
    .title = "world-model-mcp's databases",
    .places = ".claude/world-model",
    .detect = detect,
    .read = read_all,
};
