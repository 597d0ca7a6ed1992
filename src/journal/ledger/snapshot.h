/* snapshot.h: redacted copies of the files that agents saw, named by the hash of their bytes.
 * They are files beside the store, since every hook would pay for them in its WAL. */
#pragma once

#include "base/map.h"
#include "scan/eraser.h"
#include "store/request.h"

uint64_t hf_snapshot_id(hf_str content); /* Never 0. */

/* `content` as a snapshot holds it: redacted, with each line still at its number. */
hf_str hf_snapshot_form(hf_arena *arena, hf_str content);

/* Returns the id, or 0 if the copy cannot be written. */
uint64_t hf_snapshot_save(hf_req *req, hf_str content);

/* `ptr` is NULL if it is gone. */
hf_str hf_snapshot_load(hf_req *req, uint64_t id);

/* Deletes those whose id, in hex, is not a key of `wanted`. */
void hf_snapshot_keep_only(hf_req *req, const hf_map *wanted);

/* Deletes those that hold a purged passage: with a hole in it, a copy would read as a change. */
hf_status hf_snapshot_erase(hf_req *req, const char *store_dir, const hf_eraser *eraser);
