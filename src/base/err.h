/* err.h: errors are returned, and name their cause and their remedy. */
#pragma once

#include "base/arena.h"

typedef enum {
    HF_OK,
    HF_ERR_USAGE,     /* The caller's arguments are wrong: exit status 2. */
    HF_ERR_INVALID,   /* A file or value is malformed, or past a limit. */
    HF_ERR_NOT_FOUND, /* No such item, file or project. */
    HF_ERR_REFUSED,   /* The caller's origin may not do this. */
    HF_ERR_IO,
    HF_ERR_BUSY,
    HF_ERR_CORRUPT,
    HF_ERR_SCHEMA, /* The store was written by a newer program. */
} hf_status;

typedef struct {
    hf_status status;
    char message[1024];
} hf_err;

/* Records the failure, replacing an earlier one, and returns `status`. */
hf_status hf_fail(hf_err *err, hf_status status, const char *format, ...) HF_PRINTF(3, 4);

/* Records "cannot <verb> '<path>'" with the cause in errno and its usual remedy. */
hf_status hf_fail_errno(hf_err *err, const char *verb, const char *path);

/* Returns from the calling function if `call` fails. */
#define HF_CHECK(call)                                                                             \
    do {                                                                                           \
        hf_status checked_status = (call);                                                         \
        if (checked_status != HF_OK)                                                               \
            return checked_status;                                                                 \
    } while (0)
