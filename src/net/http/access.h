/* access.h: who a request comes from: its token, and the names by which it reached the server. */
#pragma once

#include "base/err.h"
#include "base/str.h"

#include <pthread.h>

typedef enum {
    HF_GRANT_NONE,
    HF_GRANT_READ,
    HF_GRANT_WRITE,  /* Acts as an agent. */
    HF_GRANT_PERSON, /* Acts as the user. */
} hf_grant;

enum {
    HF_HTTP_SECRET_LENGTH = 48
};

typedef struct {
    char text[HF_HTTP_SECRET_LENGTH + 1];
} hf_http_secret;

/* Start one with `.lock = PTHREAD_MUTEX_INITIALIZER`. */
typedef struct {
    const char *write_token; /* Each may be NULL. */
    const char *read_token;
    const char *person_token;
    hf_strings host_names;

    /* A link is seen in the list of processes and in the browser's history, so it holds a code that
     * is good once, in exchange for `page_token`. */
    const char *page_token;
    pthread_mutex_t lock;
    hf_http_secret code; /* Empty once it is used. */
} hf_http_access;

hf_status hf_http_secret_make(hf_http_secret *secret, hf_err *err);

/* `authorization` is that header, or NULL. */
hf_grant hf_access_grant(const hf_http_access *access, const char *authorization);

/* The new code replaces the last. */
hf_status hf_access_issue_code(hf_http_access *access, hf_http_secret *code, hf_err *err);

/* The page's token if `authorization` bears the unused code, else NULL. */
const char *hf_access_redeem_code(hf_http_access *access, const char *authorization);

/* Whether a Host header is localhost, an IP address or one of `host_names`. Any other name may be
 * a web site's that was pointed at this machine. */
bool hf_access_knows_host(const hf_http_access *access, const char *host);

/* Whether an Origin header is that of a page from this server, reached as `host`. */
bool hf_access_knows_origin(const hf_http_access *access, const char *origin, const char *host);
