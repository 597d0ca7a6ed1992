#include "usage/digest.h"

#include "base/file.h"
#include "base/path.h"

#include <inttypes.h>
#include <string.h>

#define HIGH_EFFORTS "high xhigh max"
#define DELEGATING_TOOLS "Agent Task"
#define MCP_PREFIX "mcp__"

enum {
    HINT_MIN_JOBS = 3,
    HINT_MIN_PERCENT = 20
};

typedef struct {
    HF_LIST(const hf_counted *) requests;
    size_t calls;
    int64_t output;
    bool delegates;
} job;

static void end_job(hf_high_effort_jobs *jobs, hf_prices *prices, const job *done) {
    if (!hf_str_among(hf_str_of(done->requests.items[0]->effort), HIGH_EFFORTS))
        return;
    jobs->count++;
    if (done->delegates || done->calls > HF_SMALL_JOB_CALLS || done->output > HF_SMALL_JOB_OUTPUT)
        return;
    jobs->small++;
    for (size_t i = 0; i < done->requests.count; i++)
        hf_total_add(&jobs->small_usage, prices, done->requests.items[i]);
}

static hf_high_effort_jobs find_jobs(hf_arena *arena, hf_prices *prices,
                                     const hf_counted_list *requests) {
    hf_high_effort_jobs jobs = {0};
    hf_map running = {0};
    for (size_t i = 0; i < requests->count; i++) {
        const hf_counted *request = &requests->items[i];
        if (!hf_empty(request->agent))
            continue;
        void **entry = hf_map_entry(arena, &running, hf_str_of(request->session));
        job *current = *entry = *entry ? *entry : HF_NEW(arena, job, 1);
        *HF_PUSH(arena, &current->requests) = request;
        current->calls += request->tools.count;
        current->output += request->tokens.output;
        for (size_t j = 0; j < request->tools.count; j++)
            current->delegates |=
                hf_str_among(hf_str_of(request->tools.items[j]), DELEGATING_TOOLS);
        if (request->tools.count == 0) {
            end_job(&jobs, prices, current);
            *entry = NULL;
        }
    }
    return jobs;
}

const char *hf_digest_hint(hf_arena *arena, const hf_digest *digest) {
    const hf_high_effort_jobs *jobs = &digest->high_effort;
    if (jobs->small < HINT_MIN_JOBS || jobs->small * 100 < jobs->count * HINT_MIN_PERCENT)
        return NULL;
    return hf_format(arena,
                     "%" PRId64 " of %" PRId64 " jobs at high effort or above were small (at most "
                     "%d tool calls and %s output tokens; %s in all). A lower /effort may do for "
                     "such jobs.",
                     jobs->small, jobs->count, HF_SMALL_JOB_CALLS,
                     hf_grouped_digits(arena, HF_SMALL_JOB_OUTPUT),
                     hf_total_cost_text(arena, &jobs->small_usage));
}

static void count_tools(hf_arena *arena, hf_digest *digest, const hf_counted_list *requests) {
    hf_counter tools = {.arena = arena};
    hf_counter servers = {.arena = arena};
    for (size_t i = 0; i < requests->count; i++) {
        for (size_t j = 0; j < requests->items[i].tools.count; j++) {
            hf_str name = hf_str_of(requests->items[i].tools.items[j]);
            hf_str rest = hf_str_from(name, sizeof MCP_PREFIX - 1);
            if (hf_str_starts(name, MCP_PREFIX))
                hf_counter_add(&servers, hf_str_slice(rest, 0, hf_str_find(rest, "__")));
            else
                hf_counter_add(&tools, name);
        }
    }
    digest->tools = hf_counter_ranked(&tools);
    digest->mcp_servers = hf_counter_ranked(&servers);
}

static hf_activity *activity_in(const hf_digest *digest, const char *project) {
    for (size_t i = 0; i < digest->projects.count; i++)
        if (hf_equal(digest->projects.items[i].project, project))
            return &digest->projects.items[i];
    return NULL;
}

/* A store that cannot be read must not cost the user the other projects. */
static void read_project(hf_arena *arena, hf_digest *digest, const char *root) {
    hf_req req = {.read_only = true};
    hf_req_open(&req, root);
    const char *dir = req.project.store_dir;
    if (dir && hf_file_exists(hf_path_join(arena, dir, HF_STORE_FILE)) &&
        !activity_in(digest, hf_counts_project_name(arena, &req.project))) {
        hf_db *db = hf_req_db(&req);
        if (db)
            *HF_PUSH(arena, &digest->projects) = hf_activity_read(arena, &req, db, digest->span);
        if (!db || hf_db_status(db) != HF_OK)
            hf_strings_add_unique(arena, &digest->problems, hf_copy(arena, req.err.message));
    }
    hf_req_close(&req);
}

static int dearest_first(const void *a, const void *b) {
    const hf_activity *first = a;
    const hf_activity *second = b;
    if (first->usage.cost_usd != second->usage.cost_usd)
        return first->usage.cost_usd > second->usage.cost_usd ? -1 : 1;
    if (first->sessions != second->sessions)
        return first->sessions > second->sessions ? -1 : 1;
    return strcmp(first->project, second->project);
}

/* A project without a store is known by its transcripts alone. */
static void add_usage(hf_arena *arena, hf_digest *digest, hf_prices *prices,
                      const hf_counted_list *requests) {
    hf_totals spent = hf_totals_by(arena, prices, requests, "project");
    for (size_t i = 0; i < spent.count; i++) {
        const char *project = spent.items[i].key;
        if (!activity_in(digest, project))
            *HF_PUSH(arena, &digest->projects) = (hf_activity){.project = project};
        activity_in(digest, project)->usage = spent.items[i];
    }
    hf_totals sessions = hf_totals_by(arena, prices, requests, "session");
    hf_counter by_project = {.arena = arena};
    for (size_t i = 0; i < sessions.count; i++)
        hf_counter_add(&by_project, hf_str_of(sessions.items[i].project));
    hf_tallies seen = hf_counter_ranked(&by_project);
    for (size_t i = 0; i < seen.count; i++) {
        hf_activity *activity = activity_in(digest, seen.items[i].name);
        activity->sessions = HF_MAX(activity->sessions, seen.items[i].count);
    }
}

static void sum_up(hf_digest *digest) {
    size_t kept = 0;
    for (size_t i = 0; i < digest->projects.count; i++) {
        const hf_activity activity = digest->projects.items[i];
        if (hf_activity_is_empty(&activity))
            continue;
        digest->projects.items[kept++] = activity;
        digest->sessions += activity.sessions;
        digest->calls_stopped += hf_tallies_sum(&activity.stopped);
        digest->compactions += activity.compactions;
        digest->injected_tokens += activity.injected_tokens;
    }
    digest->projects.count = kept;
    HF_SORT(&digest->projects, dearest_first);
}

hf_digest hf_digest_make(hf_req *req, hf_span span, const char *project, hf_prices *prices,
                         const hf_counted_list *requests) {
    hf_arena *arena = &req->arena;
    hf_digest digest = {.span = span,
                        .usage = hf_total_of(prices, requests),
                        .efforts = hf_totals_by(arena, prices, requests, "effort"),
                        .high_effort = find_jobs(arena, prices, requests)};
    count_tools(arena, &digest, requests);
    read_project(arena, &digest, req->cwd);
    hf_strings roots = {0};
    if (!project)
        roots = hf_project_list(arena, &req->project);
    for (size_t i = 0; i < roots.count; i++)
        read_project(arena, &digest, roots.items[i]);
    add_usage(arena, &digest, prices, requests);
    sum_up(&digest);
    hf_db *user_db = hf_req_user_db(req, false);
    if (user_db)
        digest.user_wide_rules = hf_activity_rules(arena, req, user_db, span);
    return digest;
}
