#include "base/err.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

hf_status hf_fail(hf_err *err, hf_status status, const char *format, ...) {
    /* Formatted aside, because the old message may be one of the arguments. */
    hf_err failure = {.status = status};
    va_list args;
    va_start(args, format);
    vsnprintf(failure.message, sizeof failure.message, format, args);
    va_end(args);
    *err = failure;
    return status;
}

static const char *remedy_for(int cause) {
    switch (cause) {
    case ENOENT:
    case ENOTDIR:
    case EISDIR:
    case ELOOP:
        return "; check the path";
    case EACCES:
    case EPERM:
    case EROFS:
        return "; check its permissions";
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return "; free some disk space";
    default:
        return "";
    }
}

hf_status hf_fail_errno(hf_err *err, const char *verb, const char *path) {
    int cause = errno;
    return hf_fail(err, cause == ENOENT || cause == ENOTDIR ? HF_ERR_NOT_FOUND : HF_ERR_IO,
                   "cannot %s '%s': %s%s", verb, path, strerror(cause), remedy_for(cause));
}
