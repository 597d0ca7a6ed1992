/* embedding.h: nearness in meaning, by the user's recall.embed_command. The vectors are a cache in
 * a file of its own beside each store, which hooks never open and which can always be deleted. */
#pragma once

#include "memory/recall/search.h"

/* Reads the memories that are nearest to `text` and sets their `nearness`, after embedding one
 * batch of those that have no vector yet. Returns what the user should know, such as why it could
 * not, or NULL. */
const char *hf_search_add_nearest(hf_search *search, const char *text);

/* Embeds every memory of `db` that has no vector yet, and adds their number to `*count`. */
hf_status hf_embed_missing(hf_req *req, hf_db *db, size_t *count);

/* Deletes the vectors of `db`, from which a text could be guessed. */
void hf_embeddings_remove(hf_db *db);
