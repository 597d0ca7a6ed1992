/* inject.c: linked into holdfast-faulty, the program with one fault planted by HOLDFAST_FAULT:
 *   alloc:N  the Nth allocation fails       write:N  the Nth change to a file fails
 *   full:N   so do all later ones           kill:N   SIGKILL comes just before it
 * It says "injected" on stderr when it strikes, and at exit how many chances it had. */
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char kind[8];
static long chosen;
static long chances;

__attribute__((constructor)) static void read_plan(void) {
    const char *plan = getenv("HOLDFAST_FAULT");
    const char *colon = plan ? strchr(plan, ':') : NULL;
    if (!colon)
        return;
    snprintf(kind, sizeof kind, "%.*s", (int)(colon - plan), plan);
    chosen = strtol(colon + 1, NULL, 10);
}

__attribute__((destructor)) static void report_chances(void) {
    fprintf(stderr, "chances: %ld\n", chances);
}

static bool is_due(void) {
    if (++chances == chosen)
        fputs("injected\n", stderr);
    return chances == chosen || (chosen > 0 && chances > chosen && strcmp(kind, "full") == 0);
}

static bool allocation_fails(void) {
    if (strcmp(kind, "alloc") != 0 || !is_due())
        return false;
    errno = ENOMEM;
    return true;
}

static bool change_fails(void) {
    if (!kind[0] || strcmp(kind, "alloc") == 0 || !is_due())
        return false;
    if (strcmp(kind, "kill") == 0)
        raise(SIGKILL);
    errno = strcmp(kind, "full") == 0 ? ENOSPC : EIO;
    return true;
}

#define WRAP(type, name, parameters, arguments, fails, failure)                                    \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return (fails) ? (failure) : __real_##name arguments;                                      \
    }

/* clang-format off */
WRAP(void *, malloc, (size_t size), (size), allocation_fails(), NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), allocation_fails(), NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), allocation_fails(), NULL)
WRAP(ssize_t, write, (int fd, const void *bytes, size_t size), (fd, bytes, size),
     fd > STDERR_FILENO && change_fails(), -1)
WRAP(ssize_t, pwrite64, (int fd, const void *bytes, size_t size, off64_t at), (fd, bytes, size, at),
     change_fails(), -1)
WRAP(int, fsync, (int fd), (fd), change_fails(), -1)
WRAP(int, fdatasync, (int fd), (fd), change_fails(), -1)
WRAP(int, rename, (const char *from, const char *to), (from, to), change_fails(), -1)
/* clang-format on */
