/* holdfast.h: the public C API. It runs the operations of the `holdfast` command on a project, with
 * JSON in and JSON out. It prints no results, asks nothing and does not end the process. */
#ifndef HOLDFAST_H
#define HOLDFAST_H

#ifdef __cplusplus
extern "C" {
#endif

/* Holds no file or lock between calls. Threads may share one. */
typedef struct holdfast_project holdfast_project;

typedef enum {
    HOLDFAST_OK = 0,
    HOLDFAST_FOUND_FAULT = 1, /* The result stands, and reports a fault: `check`, `doctor`. */
    HOLDFAST_ERR_USAGE = 2,   /* No such operation, or wrong arguments. */
    HOLDFAST_ERR_INVALID = 3, /* A file or value is malformed, or past a limit. */
    HOLDFAST_ERR_NOT_FOUND = 4,
    HOLDFAST_ERR_REFUSED = 5, /* Only the user may do this; the library acts as an agent. */
    HOLDFAST_ERR_IO = 6,
    HOLDFAST_ERR_BUSY = 7, /* Another process held the store too long; try again. */
    HOLDFAST_ERR_CORRUPT = 8,
    HOLDFAST_ERR_SCHEMA = 9,    /* The store was written by a newer holdfast. */
    HOLDFAST_ERR_NO_MEMORY = 10 /* The only status that comes with no JSON. */
} holdfast_status;

/* Such as "0.1.0". Static. */
const char *holdfast_version(void);

/* Opens the project that holds the folder `dir` (NULL: the working directory). The folder need not
 * be a project yet: the operation "init" makes it one. Release `*project` with holdfast_close().
 * HOLDFAST_ERR_NOT_FOUND if there is no such folder; `*project` is then NULL. */
holdfast_status holdfast_open(const char *dir, holdfast_project **project);
void holdfast_close(holdfast_project *project); /* Accepts NULL. */

/* Runs `operation` ("recall", "task add") with a JSON object of arguments (NULL: none), named as
 * the command's options are, with `_` for `-`. `*json` gets the object that `--json` would print,
 * or {"error": "cause and remedy"}. Release it with holdfast_free(). `json` may be NULL. */
holdfast_status holdfast_run(const holdfast_project *project, const char *operation,
                             const char *arguments, char **json);
void holdfast_free(char *json); /* Accepts NULL. */

#ifdef __cplusplus
}
#endif

#endif
