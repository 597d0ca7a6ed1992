#include "tasks/backlog.h"

#include "base/text.h"
#include "code/anchor.h"
#include "scan/redact.h"
#include "store/audit.h"

enum {
    SHORTEST_PREFIX = 4,
    /* More at once is a first reading, a pull or another branch: no session's own work. */
    MAX_CHANGES_OF_A_SESSION = 25
};

const hf_task_words *hf_backlog_words(hf_req *req) {
    static const char owner;
    hf_task_words *words = hf_req_cache(req, &owner, sizeof *words);
    if (!words->arena)
        *words = *hf_task_words_load(&req->arena);
    return words;
}

const char *hf_task_action(hf_task_status status) {
    static const char actions[][12] = {"task.reopen", "task.start", "task.block",
                                       "task.defer",  "task.done",  "task.cancel"};
    return actions[status];
}

hf_task_file *hf_backlog_file(const hf_backlog *backlog, const char *name) {
    for (size_t i = 0; i < backlog->files.count; i++)
        if (hf_equal(backlog->files.items[i].name, name))
            return &backlog->files.items[i];
    return NULL;
}

static void collect_tasks(hf_backlog *backlog) {
    hf_arena *arena = &backlog->req->arena;
    backlog->tasks = (hf_tasks){0};
    for (size_t i = 0; i < backlog->files.count; i++) {
        const hf_task_file *file = &backlog->files.items[i];
        hf_map seen = {0};
        for (size_t j = 0; file->document && j < file->document->tasks.count; j++) {
            hf_task *task = file->document->tasks.items[j];
            task->file = file->name;
            /* The two sides of a conflict repeat each other. */
            if (!file->problem || hf_map_mark(arena, &seen, hf_str_of(task->key)))
                *HF_PUSH(arena, &backlog->tasks) = task;
        }
    }
}

hf_sightings hf_backlog_last_seen(hf_req *req, hf_db *db, const char *worktree) {
    hf_sightings all = {0};
    hf_rows *rows = hf_db_query(db,
                                "SELECT id, file, key, context, twin, status, title, origin, "
                                "gone_at FROM task WHERE worktree = ?1",
                                HF_VALUES(hf_text(worktree)));
    while (hf_rows_next(rows))
        *HF_PUSH(&req->arena, &all) = (hf_sighting){
            .id = hf_rows_text(rows, 0),
            .file = hf_rows_text(rows, 1),
            .key = (uint64_t)hf_rows_int(rows, 2),
            .context = (uint64_t)hf_rows_int(rows, 3),
            .twin = hf_rows_int(rows, 4),
            .status = (hf_task_status)((uint64_t)hf_rows_int(rows, 5) % HF_TASK_STATUS_COUNT),
            .title = hf_rows_text(rows, 6),
            .origin = hf_origin_parse(hf_rows_peek(rows, 7).ptr),
            .gone_ms = hf_rows_int(rows, 8),
        };
    return all;
}

/* A task that is new here takes the id that it has in another worktree, so that claims meet. */
static void borrow_ids(hf_backlog *backlog) {
    hf_req *req = backlog->req;
    hf_map wanted = {0};
    for (size_t i = 0; i < backlog->present.count; i++) {
        hf_sighting *now = &backlog->present.items[i];
        if (!now->match && !now->task->written_id && now->twin == 0)
            *hf_map_entry(&req->arena, &wanted,
                          (hf_str){(const char *)&now->key, sizeof now->key}) = now;
    }
    if (wanted.count == 0)
        return;
    hf_rows *rows = hf_db_query(
        backlog->db, "SELECT key, context, id, origin FROM task WHERE worktree <> ?1 AND twin = 0",
        HF_VALUES(hf_text(req->project.root)));
    while (hf_rows_next(rows)) {
        uint64_t key = (uint64_t)hf_rows_int(rows, 0);
        hf_sighting *now = hf_map_get(&wanted, (hf_str){(const char *)&key, sizeof key});
        if (now && now->context == (uint64_t)hf_rows_int(rows, 1)) {
            now->id = hf_rows_text(rows, 2);
            now->origin = hf_origin_parse(hf_rows_text(rows, 3));
        }
    }
}

static void identify(hf_backlog *backlog, const hf_task *edited, const char *id) {
    hf_arena *arena = &backlog->req->arena;
    collect_tasks(backlog);
    backlog->present = hf_sightings_of(arena, &backlog->tasks);
    for (size_t i = 0; edited && i < backlog->present.count; i++)
        if (backlog->present.items[i].task == edited)
            backlog->present.items[i].id = id;
    if (backlog->db) {
        backlog->earlier =
            hf_backlog_last_seen(backlog->req, backlog->db, backlog->req->project.root);
        hf_identity_match(backlog->words, &backlog->earlier, &backlog->present);
        borrow_ids(backlog);
    }
    for (size_t i = 0; i < backlog->present.count; i++) {
        const hf_sighting *now = &backlog->present.items[i];
        now->task->is_known_clean = now->match && hf_equal(now->match->title, now->task->title);
    }
    hf_identity_assign(arena, &backlog->earlier, &backlog->present);
    backlog->gists = HF_NEW(arena, hf_gist, backlog->tasks.count);
    backlog->by_id = (hf_map){0};
    for (size_t i = 0; i < backlog->tasks.count; i++)
        *hf_map_entry(arena, &backlog->by_id, hf_str_of(backlog->tasks.items[i]->id)) =
            backlog->tasks.items[i];
}

hf_backlog *hf_backlog_read(hf_req *req, hf_db *db) {
    hf_backlog *backlog = HF_NEW(&req->arena, hf_backlog, 1);
    *backlog = (hf_backlog){.req = req, .db = db, .words = hf_backlog_words(req)};
    backlog->files = hf_task_files_read(req, backlog->words);
    identify(backlog, NULL, NULL);
    return backlog;
}

static bool is_settled(const hf_backlog *backlog, const hf_sighting *sighting) {
    const hf_task_file *file = hf_backlog_file(backlog, sighting->file);
    return !file || !file->problem;
}

static bool has_changed(const hf_backlog *backlog, const hf_sighting *now) {
    const hf_sighting *before = now->match;
    bool is_same = before && !before->gone_ms && before->key == now->key &&
                   before->context == now->context && before->twin == now->twin &&
                   before->status == now->status && hf_equal(before->id, now->id) &&
                   hf_equal(before->file, now->file);
    return !is_same && is_settled(backlog, now);
}

bool hf_backlog_has_lost(const hf_backlog *backlog, const hf_sighting *before) {
    return !before->match && !before->gone_ms && is_settled(backlog, before);
}

static size_t count_differences(const hf_backlog *backlog) {
    size_t count = 0;
    for (size_t i = 0; i < backlog->present.count; i++)
        count += has_changed(backlog, &backlog->present.items[i]);
    for (size_t i = 0; i < backlog->earlier.count; i++)
        count += hf_backlog_has_lost(backlog, &backlog->earlier.items[i]);
    return count;
}

bool hf_backlog_differs(const hf_backlog *backlog) {
    return count_differences(backlog) > 0;
}

static void log_found(const hf_backlog *backlog, const char *action, const char *id,
                      const char *detail) {
    hf_audit_add(backlog->req, backlog->db, HF_ORIGIN_TEAM, action, id,
                 hf_redact(&backlog->req->arena, detail));
}

static void log_change(const hf_backlog *backlog, const hf_sighting *now) {
    hf_arena *arena = &backlog->req->arena;
    const hf_sighting *before = now->match;
    if (!before)
        log_found(backlog, "task.add", now->id, now->title);
    else if (before->gone_ms)
        log_found(backlog, "task.return", now->id, now->title);
    else if (before->key != now->key)
        log_found(backlog, "task.reword", now->id,
                  hf_format(arena, "%s (was: %s)", now->title, before->title));
    if (now->status != (before ? before->status : HF_TASK_OPEN))
        log_found(backlog, hf_task_action(now->status), now->id,
                  now->task->reason ? hf_format(arena, "%s: %s", now->title, now->task->reason)
                                    : now->title);
}

/* The task was given an id in the file, or another one. */
static void drop_old_id(const hf_backlog *backlog, const hf_sighting *now) {
    hf_req *req = backlog->req;
    hf_db_exec(backlog->db, "DELETE FROM task WHERE worktree = ?1 AND id = ?2",
               HF_VALUES(hf_text(req->project.root), hf_text(now->match->id)));
    if (hf_backlog_get(backlog, now->match->id))
        return;
    hf_anchor_import(req, backlog->db, now->id, hf_anchor_export(req, backlog->db, now->match->id));
    log_found(backlog, "task.rename", now->id,
              hf_format(&req->arena, "%s (was %s)", now->title, now->match->id));
}

static void store(const hf_backlog *backlog, const hf_sighting *now) {
    hf_req *req = backlog->req;
    hf_db_exec(backlog->db,
               "INSERT OR REPLACE INTO task VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, NULL)",
               HF_VALUES(hf_text(req->project.root), hf_text(now->id), hf_text(now->file),
                         hf_int((int64_t)now->key), hf_int((int64_t)now->context),
                         hf_int(now->twin), hf_int(now->status),
                         hf_text(hf_redact(&req->arena, now->title)),
                         hf_text(hf_origin_name(now->origin))));
}

static void save(const hf_backlog *backlog, const hf_task *logged_by_caller) {
    hf_req *req = backlog->req;
    const char *session = req->session;
    bool is_bulk = count_differences(backlog) > MAX_CHANGES_OF_A_SESSION;
    bool is_first_reading = backlog->earlier.count == 0 && (is_bulk || !session);
    if (is_bulk)
        req->session = NULL;
    for (size_t i = 0; i < backlog->earlier.count; i++) {
        const hf_sighting *before = &backlog->earlier.items[i];
        if (before->match && !hf_equal(before->id, before->match->id) &&
            is_settled(backlog, before->match))
            drop_old_id(backlog, before->match);
        if (!hf_backlog_has_lost(backlog, before))
            continue;
        hf_db_exec(backlog->db, "UPDATE task SET gone_at = ?3 WHERE worktree = ?1 AND id = ?2",
                   HF_VALUES(hf_text(req->project.root), hf_text(before->id), hf_int(req->now_ms)));
        log_found(backlog, "task.vanish", before->id, before->title);
    }
    for (size_t i = 0; i < backlog->present.count; i++) {
        const hf_sighting *now = &backlog->present.items[i];
        if (!has_changed(backlog, now))
            continue;
        store(backlog, now);
        if (!is_first_reading && now->task != logged_by_caller)
            log_change(backlog, now);
    }
    req->session = session;
}

hf_backlog *hf_backlog_reconcile(hf_req *req, hf_db *db) {
    hf_backlog *backlog = hf_backlog_read(req, db);
    save(backlog, NULL);
    return backlog;
}

void hf_backlog_take_edit(hf_backlog *backlog, hf_task *task, const char *id, hf_origin origin) {
    identify(backlog, task, id);
    for (size_t i = 0; !id && i < backlog->present.count; i++)
        if (backlog->present.items[i].task == task)
            task->origin = backlog->present.items[i].origin = origin;
    save(backlog, task);
}

hf_task *hf_backlog_get(const hf_backlog *backlog, const char *id) {
    return hf_map_get(&backlog->by_id, hf_str_of(id));
}

const hf_gist *hf_backlog_gist(const hf_backlog *backlog, size_t position) {
    hf_gist *gist = &backlog->gists[position];
    if (!gist->items)
        *gist = hf_gist_of(backlog->words, backlog->tasks.items[position]->key);
    return gist;
}

static bool has_id_like(const hf_task *task, const char *name) {
    hf_str id = hf_str_of(task->id);
    bool is_derived = !hf_equal(task->id, task->written_id);
    return hf_str_is_nocase(id, name) || (id.ptr[0] == '#' && hf_equal(task->id + 1, name)) ||
           (is_derived && hf_str_of(name).len >= SHORTEST_PREFIX && hf_str_starts(id, name));
}

hf_status hf_backlog_find(const hf_backlog *backlog, const char *name, hf_task **task) {
    hf_req *req = backlog->req;
    *task = hf_backlog_get(backlog, name);
    if (*task)
        return HF_OK;
    const char *key = hf_words_normalise(&req->arena, hf_str_of(name)).ptr;
    hf_strings ids = {0};
    for (size_t i = 0; i < backlog->tasks.count; i++) {
        hf_task *candidate = backlog->tasks.items[i];
        if (has_id_like(candidate, name) || hf_equal(candidate->key, key)) {
            hf_strings_add(&req->arena, &ids, candidate->id);
            *task = candidate;
        }
    }
    if (ids.count == 1)
        return HF_OK;
    name = hf_text_one_line(&req->arena, hf_str_of(name), 80);
    if (ids.count > 1)
        return hf_fail(&req->err, HF_ERR_INVALID, "'%s' fits %zu tasks; name one by its id: %.200s",
                       name, ids.count, hf_strings_join(&req->arena, &ids, ", "));
    return hf_fail(&req->err, HF_ERR_NOT_FOUND, "no task '%s'; %s", name,
                   hf_or(backlog->files.items[0].problem, "'holdfast task list' shows the ids"));
}
