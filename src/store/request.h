/* request.h: one command, MCP call or hook event: its memory, its actor and its stores. */
#pragma once

#include "base/origin.h"
#include "config/config.h"
#include "store/db.h"
#include "store/project.h"

/* Start one zeroed, and do not move it: its parts point at each other. */
typedef struct {
    hf_arena arena;
    hf_err err;
    int64_t now_ms;
    const char *cwd;
    hf_project project;
    hf_config config;

    hf_origin origin;       /* Who is acting. HF_ORIGIN_USER only for a person at a terminal. */
    bool interactive;       /* A question can be put on the terminal. */
    bool read_only;         /* The stores drop every write, even a count of uses. */
    const char *session;    /* The host's id; NULL outside a session. */
    const char *agent;      /* "" for the main agent. */
    const char *transcript; /* May be NULL, or name no file. */

    int64_t lock_wait_ms;
    int64_t deadline_ms; /* On the monotonic clock; 0 for none. */

    hf_err fault; /* The first that hf_fault_record() got, a busy store aside. */

    hf_db *opened_db; /* Use hf_req_db() and hf_req_user_db(). */
    hf_db *opened_user_db;
    HF_LIST(struct hf_req_slot) slots;
} hf_req;

/* Finds the project from `dir` (NULL: the working directory), and reads the clock and the config.
 * It opens no store. The request is usable even after a failure, and must be closed. */
hf_status hf_req_open(hf_req *req, const char *dir);
void hf_req_close(hf_req *req);

/* The project's store, created on first use. NULL with `req->err` set outside a project, or if it
 * cannot be opened. */
hf_db *hf_req_db(hf_req *req);

/* The user-wide store, which has the same schema. If it does not exist and `create` is false, the
 * result is NULL and that is no error. */
hf_db *hf_req_user_db(hf_req *req, bool create);

/* The config file of a level, whether or not it exists; NULL if the level has no place. */
const char *hf_req_config_path(hf_req *req, hf_config_level level);

/* `size` bytes, zeroed at first, where a module keeps what it computes once per request. `owner`
 * is the address of something static in that module. */
void *hf_req_cache(hf_req *req, const void *owner, size_t size);

/* Milliseconds left for long work; INT64_MAX without a deadline. */
int64_t hf_req_time_left_ms(const hf_req *req);

/* Whether `path` (absolute) matches privacy.paths: store neither its name nor its content. */
bool hf_req_is_private(hf_req *req, const char *path);
