#include "share/team/publish.h"

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "share/team/choose.h"
#include "share/team/item_file.h"
#include "share/team/listing.h"
#include "share/team/local.h"
#include "share/team/pickup.h"
#include "store/audit.h"

#define OWN_ITEMS                                                                                  \
    "SELECT id FROM memory WHERE valid_to IS NULL AND origin <> 'team' "                           \
    "UNION ALL SELECT id FROM rule WHERE state = 'active' AND origin <> 'team'"

static void add_all(hf_arena *arena, hf_strings *list, hf_strings more) {
    for (size_t i = 0; i < more.count; i++)
        hf_strings_add(arena, list, more.items[i]);
}

hf_strings hf_publish_changed(hf_exchange *exchange) {
    hf_shared_refresh(exchange);
    return hf_db_texts(exchange->db,
                       "SELECT id FROM shared WHERE file AND NOT held AND file <> content", NULL);
}

hf_strings hf_publish_due(hf_exchange *exchange) {
    hf_arena *arena = &exchange->req->arena;
    hf_strings due = hf_publish_changed(exchange);
    add_all(arena, &due, hf_share_unchosen(exchange->db));
    add_all(arena, &due,
            hf_db_texts(exchange->db,
                        "SELECT id FROM shared WHERE NOT file AND NOT held AND id IN (" OWN_ITEMS
                        ")",
                        NULL));
    return due;
}

hf_strings hf_publish_absent(hf_exchange *exchange) {
    return hf_db_texts(exchange->db,
                       "SELECT id FROM shared WHERE file AND id IN (" OWN_ITEMS ") AND id NOT IN "
                       "(SELECT item FROM shared_file WHERE worktree = ?1 AND stamp NOT NULL)",
                       HF_VALUES(hf_text(exchange->req->project.root)));
}

static hf_status write_file(hf_publication *publication, hf_shared *shared) {
    hf_req *req = publication->exchange->req;
    hf_arena *arena = &req->arena;
    hf_version *version = &shared->version;
    if (version->content != shared->file_content)
        version->revision =
            HF_MIN(HF_MAX(version->revision, shared->file_revision + 1), HF_MAX_REVISION);
    const char *relative = hf_item_file_path(arena, version);
    const char *path = hf_path_join(arena, req->project.root, relative);
    const char *folder = hf_path_parent(arena, path);
    if (!hf_listing_is_safe(req, hf_path_within(req->project.root, folder)))
        return hf_fail(&req->err, HF_ERR_REFUSED,
                       "'%s' or its parent is a link or a file; make it a real folder", folder);
    if (hf_file_lstat(path).type != HF_FILE_NONE)
        return HF_OK;
    HF_CHECK(hf_dir_make(arena, folder, 0777, &req->err));
    HF_CHECK(hf_file_write_unsynced(arena, path, hf_str_of(hf_item_file_format(arena, version)),
                                    0644, &req->err));
    hf_strings_add(arena, &publication->written, relative);
    hf_audit_add(req, publication->exchange->db, req->origin, "share.write", version->id, relative);
    shared->file_content = version->content;
    shared->file_revision = version->revision;
    hf_shared_put(publication->exchange, shared);
    return HF_OK;
}

static hf_status remove_files(hf_publication *publication, const hf_strings *paths) {
    hf_req *req = publication->exchange->req;
    for (size_t i = 0; i < paths->count; i++) {
        HF_CHECK(hf_file_remove(hf_path_join(&req->arena, req->project.root, paths->items[i]),
                                &req->err));
        hf_strings_add(&req->arena, &publication->removed, paths->items[i]);
    }
    return HF_OK;
}

/* Naming an item whose file was deleted, while the store kept it, puts it back. */
static void reassert(hf_exchange *exchange, hf_shared *shared) {
    hf_version own = hf_local_read(exchange->req, exchange->db, shared->version.id).version;
    own.revision = hf_version_next_revision(&shared->version);
    shared->version = hf_version_merge(shared->version, own);
    shared->is_held = false;
    hf_local_propose(exchange->req, exchange->db, own.id, &(hf_version){0});
}

static hf_status publish_one(hf_publication *publication, const char *id, hf_strings *queue) {
    hf_exchange *exchange = publication->exchange;
    hf_req *req = exchange->req;
    hf_strings files = hf_team_files_of(req, exchange->db, id);
    hf_shared shared = hf_shared_get(exchange, id);
    if (shared.is_held && files.count == 0 && shared.version.state != HF_VERSION_ACTIVE) {
        reassert(exchange, &shared);
        hf_shared_put(exchange, &shared);
    }
    if (hf_share_choose(exchange, id, &shared) != HF_OK) {
        hf_strings_add(&req->arena, &publication->refusals, hf_copy(&req->arena, req->err.message));
        return hf_db_status(exchange->db);
    }
    const char *successor = hf_share_successor(exchange, &shared.version);
    if (successor)
        hf_strings_add(&req->arena, queue, successor);
    if (shared.version.content == shared.file_content &&
        (files.count > 0 || shared.version.state != HF_VERSION_ACTIVE))
        return HF_OK;
    HF_CHECK(write_file(publication, &shared));
    return shared.version.state == HF_VERSION_PURGED ? remove_files(publication, &files) : HF_OK;
}

static void add_predecessors(hf_exchange *exchange, const hf_strings *ids, hf_strings *queue) {
    hf_strings changed = hf_publish_changed(exchange);
    for (size_t i = 0; i < changed.count; i++) {
        hf_version version = hf_shared_get(exchange, changed.items[i]).version;
        const char *successor = hf_share_successor(exchange, &version);
        if (successor && hf_strings_contain(ids, successor))
            hf_strings_add(&exchange->req->arena, queue, version.id);
    }
}

hf_status hf_publish(hf_publication *publication, const hf_strings *ids) {
    hf_exchange *exchange = publication->exchange;
    hf_arena *arena = &exchange->req->arena;
    hf_strings queue = {0};
    hf_map done = {0};
    add_all(arena, &queue, *ids);
    add_predecessors(exchange, ids, &queue);
    for (size_t i = 0; i < queue.count; i++)
        if (hf_map_mark(arena, &done, hf_str_of(queue.items[i])))
            HF_CHECK(publish_one(publication, queue.items[i], &queue));
    return hf_team_pick_up(exchange, HF_PICKUP_THOROUGH);
}
