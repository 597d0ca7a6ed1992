/* listener.h: the socket that the server accepts connections on. */
#pragma once

#include "base/err.h"
#include "base/str.h"

typedef struct {
    int fd;
    const char *url; /* "http://127.0.0.1:8765" */
} hf_listener;

/* `address` is an IP address or "localhost", and `port` 0 takes a free one. A port in use is
 * HF_ERR_BUSY. With `loopback_only`, any other address is refused before it is bound. */
hf_status hf_listener_open(hf_arena *arena, const char *address, int port, bool loopback_only,
                           hf_listener *listener, hf_err *err);
