/* world_model_code.c: world-model-mcp's questions about a file: its bugs, its neighbours, its risk.
 */
#include "mcp/peers/world_model.h"

#include "base/clock.h"
#include "base/map.h"
#include "code/graph/graph.h"
#include "journal/journal.h"

#include <string.h>

enum {
    RECENT_ENTRIES = 20000,
    DEFAULT_SUGGESTIONS = 5,
    DEFAULT_RESULTS = 20,
    MAX_REACHED = 50,
    MIN_CO_EDITS = 2,
    /* A rule of thumb, in hundredths of the risk. */
    BUG_WEIGHT = 30,
    FAILURE_WEIGHT = 20,
    CORRECTION_WEIGHT = 10,
    CO_EDIT_WEIGHT = 5,
    MEDIUM_RISK = 30,
    HIGH_RISK = 60,
    FULL_RISK = 100
};

typedef struct {
    const char *path;
    int64_t sessions;
    int64_t last_ms;
} co_edit;

typedef HF_LIST(co_edit *) co_edits;

static const char *file_of(hf_call *call) {
    hf_peer_copy(call->result, "file_path", call->args, "file_path");
    return hf_wm_path(call, hf_arg_text(call, "file_path"));
}

static hf_entries recent(hf_call *call, const char *kind) {
    return hf_journal_list(
        call->req, call->db,
        (hf_entry_filter){.kind = kind, .limit = RECENT_ENTRIES, .without_detail = true});
}

static hf_map sessions_that_edited(hf_call *call, const hf_entries *edits, const char *path) {
    hf_map sessions = {0};
    for (size_t i = 0; i < edits->count; i++)
        if (hf_equal(edits->items[i].subject, path))
            hf_map_mark(&call->req->arena, &sessions, hf_str_of(edits->items[i].session));
    return sessions;
}

static int compare_co_edits(const void *left, const void *right) {
    const co_edit *a = *(co_edit *const *)left;
    const co_edit *b = *(co_edit *const *)right;
    return a->sessions != b->sessions ? (int)(b->sessions - a->sessions) : strcmp(a->path, b->path);
}

/* The files that several sessions edited along with `path`, the most often first. */
static co_edits co_edits_of(hf_call *call, const char *path) {
    hf_arena *arena = &call->req->arena;
    hf_entries edits = recent(call, HF_ENTRY_EDIT);
    hf_map sessions = sessions_that_edited(call, &edits, path);
    hf_map counted = {0};
    hf_map files = {0};
    co_edits found = {0};
    for (size_t i = 0; i < edits.count; i++) {
        const hf_entry *edit = &edits.items[i];
        if (hf_empty(edit->subject) || hf_equal(edit->subject, path) ||
            !hf_map_get(&sessions, hf_str_of(edit->session)) ||
            !hf_map_mark(arena, &counted,
                         hf_str_of(hf_format(arena, "%s %s", edit->session, edit->subject))))
            continue;
        void **slot = hf_map_entry(arena, &files, hf_str_of(edit->subject));
        co_edit *file = *slot = *slot ? *slot : HF_NEW(arena, co_edit, 1);
        *file = (co_edit){edit->subject, file->sessions + 1, edit->at_ms};
        if (file->sessions == MIN_CO_EDITS)
            *HF_PUSH(arena, &found) = file;
    }
    HF_SORT(&found, compare_co_edits);
    return found;
}

static void add_co_edits(const co_edits *found, size_t limit, hf_json *rows) {
    for (size_t i = 0; i < HF_MIN(found->count, limit); i++) {
        hf_json *row = hf_json_push_object(rows);
        hf_json_set_text(row, "file_path", found->items[i]->path);
        hf_json_set_int(row, "co_edit_count", found->items[i]->sessions);
        hf_json_set_time(row, "last_co_edited", found->items[i]->last_ms);
    }
}

typedef struct {
    const hf_entry *last_failure;
    int64_t runs;
    int64_t failures;
} test_record;

/* Appends each test that failed in a session which edited `path`, unless `seen` has it. */
static void add_failures(hf_call *call, const char *path, hf_map *seen, hf_json *rows) {
    hf_arena *arena = &call->req->arena;
    hf_entries edits = recent(call, HF_ENTRY_EDIT);
    hf_map sessions = sessions_that_edited(call, &edits, path);
    hf_entries tests = recent(call, HF_WM_ENTRY_TEST);
    hf_map records = {0};
    HF_LIST(test_record *) failed = {0};
    for (const hf_entry *run = tests.items; run && run < tests.items + tests.count; run++) {
        if (!hf_map_get(&sessions, hf_str_of(run->session)))
            continue;
        void **slot = hf_map_entry(arena, &records, hf_str_of(run->subject));
        test_record *test = *slot = *slot ? *slot : HF_NEW(arena, test_record, 1);
        test->runs++;
        test->failures += run->status;
        test->last_failure = run->status ? run : test->last_failure;
        if (run->status && hf_map_mark(arena, seen, hf_str_of(run->subject)))
            *HF_PUSH(arena, &failed) = test;
    }
    for (size_t i = 0; i < failed.count; i++) {
        const test_record *test = failed.items[i];
        hf_json *row = hf_json_push_object(rows);
        hf_json_set_text(row, "test_name", test->last_failure->subject);
        hf_json_set_text(row, "test_file", test->last_failure->ref);
        hf_json_set_real(row, "failure_rate", (double)test->failures / (double)test->runs);
        hf_json_set_int(row, "sample_size", test->runs);
        hf_json_set_time(row, "last_failure", test->last_failure->at_ms);
    }
}

static hf_status add_bugs(hf_call *call, const char *path, hf_json *rows) {
    hf_json *listed;
    HF_CHECK(hf_peer_run(call, "bugs", HF_PEER_ARGS("path", path), &listed));
    for (size_t i = 0; i < hf_json_count(hf_json_get(listed, "bugs")); i++) {
        const hf_json *bug = hf_json_at(hf_json_get(listed, "bugs"), i);
        hf_json *row = hf_json_push_object(rows);
        hf_peer_copy(row, "bug_id", bug, "id");
        hf_peer_copy(row, "description", bug, "story");
        hf_peer_copy(row, "fixed_at", bug, "at");
        hf_json *regions = hf_json_set_array(row, "critical_regions");
        for (size_t j = 0; j < hf_json_count(hf_json_get(bug, "places")); j++) {
            const hf_json *place = hf_json_at(hf_json_get(bug, "places"), j);
            hf_json *region = hf_json_push_object(regions);
            hf_peer_copy(region, "file", place, "path");
            hf_json_set_text(region, "lines", json_object_get_string(hf_json_get(place, "line")));
        }
    }
    return HF_OK;
}

static void set_risk_score(hf_call *call, int64_t hundredths) {
    hf_json_set_real(call->result, "risk_score", (double)HF_MIN(hundredths, FULL_RISK) / FULL_RISK);
}

hf_status hf_wm_get_related_bugs(hf_call *call) {
    const char *path = file_of(call);
    hf_json *bugs = hf_json_set_array(call->result, "bugs");
    HF_CHECK(add_bugs(call, path, bugs));
    set_risk_score(call, (int64_t)hf_json_count(bugs) * BUG_WEIGHT);
    hf_json *warnings = hf_json_set_array(call->result, "warnings");
    for (size_t i = 0; i < hf_json_count(bugs); i++)
        hf_json_push_text(warnings, hf_format(&call->req->arena, "Do not undo this fix: %s",
                                              hf_json_text(hf_json_at(bugs, i), "description")));
    return HF_OK;
}

hf_status hf_wm_get_co_edit_suggestions(hf_call *call) {
    co_edits found = co_edits_of(call, file_of(call));
    add_co_edits(&found, (size_t)hf_arg_int(call, "limit", DEFAULT_SUGGESTIONS),
                 hf_json_set_array(call->result, "suggestions"));
    hf_json_set_text(call->result, "message",
                     found.count ? "Earlier sessions edited these along with it."
                                 : "No file was edited along with it in two sessions.");
    return HF_OK;
}

/* Sets the risk, and fills the three arrays with its grounds. */
static hf_status assess(hf_call *call, const char *path, hf_json *constraints, hf_json *bugs,
                        hf_json *neighbours) {
    hf_json *failures = hf_json_array(&call->req->arena);
    co_edits together = co_edits_of(call, path);
    add_co_edits(&together, DEFAULT_SUGGESTIONS, neighbours);
    add_failures(call, path, &(hf_map){0}, failures);
    HF_CHECK(add_bugs(call, path, bugs));
    const struct {
        const char *name;
        int64_t count;
        int weight;
    } factors[] = {
        {"past_bugs", (int64_t)hf_json_count(bugs), BUG_WEIGHT},
        {"recent_test_failures", (int64_t)hf_json_count(failures), FAILURE_WEIGHT},
        {"constraint_violations", hf_wm_add_constraints(call, path, constraints),
         CORRECTION_WEIGHT},
        {"co_edit_blast_radius", (int64_t)together.count, CO_EDIT_WEIGHT},
    };
    hf_json *grounds = hf_json_set_object(call->result, "factors");
    int64_t risk = 0;
    for (size_t i = 0; i < HF_COUNT(factors); i++) {
        hf_json_set_int(grounds, factors[i].name, factors[i].count);
        risk += factors[i].count * factors[i].weight;
    }
    set_risk_score(call, risk);
    hf_json_set_text(call->result, "risk_level",
                     risk >= HIGH_RISK     ? "high"
                     : risk >= MEDIUM_RISK ? "medium"
                                           : "low");
    return HF_OK;
}

hf_status hf_wm_predict_regression(hf_call *call) {
    hf_arena *arena = &call->req->arena;
    const char *path = file_of(call);
    hf_peer_copy(call->result, "change_description", call->args, "change_description");
    return assess(call, path, hf_json_array(arena), hf_json_array(arena), hf_json_array(arena));
}

hf_status hf_wm_get_context_for_action(hf_call *call) {
    const char *path = file_of(call);
    hf_peer_copy(call->result, "action_type", call->args, "action_type");
    hf_json *filter = hf_json_object(&call->req->arena);
    hf_json_set_text(filter, "file_path", path);
    hf_json_set_int(filter, "limit", DEFAULT_SUGGESTIONS);
    hf_wm_add_decisions(call, filter, hf_json_set_array(call->result, "recent_decisions"));
    hf_wm_add_facts_about(call, path, hf_json_set_array(call->result, "related_facts"));
    hf_json *constraints = hf_json_set_array(call->result, "constraints");
    hf_json *bugs = hf_json_set_array(call->result, "recent_bugs");
    return assess(call, path, constraints, bugs, hf_json_set_array(call->result, "co_edit_files"));
}

hf_status hf_wm_predict_test_failures(hf_call *call) {
    hf_peer_copy(call->result, "file_paths", call->args, "file_paths");
    hf_json *rows = hf_json_set_array(call->result, "likely_failing_tests");
    hf_strings paths = hf_arg_list(call, "file_paths");
    hf_map seen = {0};
    for (size_t i = 0; i < paths.count; i++)
        add_failures(call, hf_wm_path(call, paths.items[i]), &seen, rows);
    return HF_OK;
}

static void add_reached(hf_arena *arena, hf_strings *paths, const char *path, const char *kind,
                        hf_json *rows) {
    if (paths->count > MAX_REACHED || !hf_strings_add_unique(arena, paths, path))
        return;
    hf_json *row = hf_json_push_object(rows);
    hf_json_set_text(row, "file_path", path);
    hf_json_set_text(row, "kind", kind);
}

hf_status hf_wm_simulate_change(hf_call *call) {
    hf_arena *arena = &call->req->arena;
    const char *path = file_of(call);
    hf_peer_copy(call->result, "change_description", call->args, "change_description");
    hf_graph *graph = NULL;
    hf_index_changes changes;
    HF_CHECK(hf_graph_update(call->req, (hf_index_options){0}, &graph, &changes));
    const hf_source *source = hf_resolver_source(hf_graph_resolver(graph), path);
    hf_json *reached = hf_json_set_array(call->result, "blast_radius");
    hf_strings paths = {0};
    hf_strings_add(arena, &paths, path);
    for (size_t i = 0; source && i < source->symbols.count && paths.count <= MAX_REACHED; i++) {
        hf_definition at = {source, &source->symbols.items[i]};
        hf_edges uses = hf_graph_callers(graph, at, (hf_edge_filter){HF_EDGES_ALL});
        for (size_t j = 0; j < uses.count; j++)
            add_reached(arena, &paths, uses.items[j].from.source->path, "uses", reached);
    }
    co_edits together = co_edits_of(call, path);
    for (size_t i = 0; i < together.count; i++)
        add_reached(arena, &paths, together.items[i]->path, "co_edit", reached);
    hf_json *outcomes = hf_json_set_array(call->result, "historical_outcomes");
    add_failures(call, path, &(hf_map){0}, outcomes);
    hf_json_set_text(call->result, "confidence", NULL); /* Nothing here measures one. */
    return HF_OK;
}

hf_status hf_wm_seed_project(hf_call *call) {
    if (!hf_empty(hf_wm_path(call, hf_arg_text(call, "project_dir"))))
        return hf_fail(&call->req->err, HF_ERR_USAGE,
                       "only this server's own project can be indexed; leave project_dir out");
    int64_t start_ms = hf_clock_monotonic_ms();
    hf_graph *graph = NULL;
    hf_index_changes changes;
    hf_index_options options = {.rebuild = hf_arg_flag(call, "force")};
    HF_CHECK(hf_graph_update(call->req, options, &graph, &changes));
    hf_index_totals totals = hf_graph_totals(graph);
    hf_json_set_int(call->result, "files_scanned", totals.files);
    hf_json_set_int(call->result, "files_seeded", (int64_t)changes.parsed);
    hf_json_set_int(call->result, "entities_created", totals.symbols);
    hf_json_set_int(call->result, "relationships_created", 0); /* Resolved when asked for. */
    hf_json_set_int(call->result, "skipped_files", (int64_t)changes.unchanged);
    hf_json_set_real(call->result, "duration_seconds",
                     (double)(hf_clock_monotonic_ms() - start_ms) / HF_SECOND_MS);
    return HF_OK;
}

static void search_project(hf_req *req, const char *query, size_t limit, hf_json *rows) {
    hf_graph *graph = hf_graph_open(req);
    hf_definitions found = graph ? hf_graph_search(graph, query, limit) : (hf_definitions){0};
    for (size_t i = 0; i < found.count && hf_json_count(rows) < limit; i++) {
        hf_json *row = hf_json_push_object(rows);
        hf_json_set_text(row, "project", req->project.root);
        hf_json_set_text(row, "entity_type", hf_symbol_kind_name(found.items[i].symbol->kind));
        hf_json_set_text(row, "name", found.items[i].symbol->qualified);
        hf_json_set_text(row, "file_path", found.items[i].source->path);
        hf_json_set_text(row, "signature", NULL); /* The index does not keep it. */
    }
}

hf_status hf_wm_search_global(hf_call *call) {
    hf_req *req = call->req;
    const char *query = hf_arg_text(call, "query");
    size_t limit = (size_t)hf_arg_int(call, "limit", DEFAULT_RESULTS);
    hf_json_set_text(call->result, "query", query);
    hf_json *rows = hf_json_set_array(call->result, "results");
    search_project(req, query, limit, rows);
    hf_strings roots = hf_project_list(&req->arena, &req->project);
    for (size_t i = 0; i < roots.count && hf_json_count(rows) < limit; i++) {
        hf_req other = {.read_only = true};
        if (!hf_equal(roots.items[i], req->project.root) &&
            hf_req_open(&other, roots.items[i]) == HF_OK && other.project.root &&
            !hf_project_is_paused(&other.arena, &other.project))
            search_project(&other, query, limit, rows);
        hf_req_close(&other);
    }
    hf_json_set_int(call->result, "count", (int64_t)hf_json_count(rows));
    return HF_OK;
}
