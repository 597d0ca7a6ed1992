#include "base/file.h"

#include "base/clock.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_SYMLINK_HOPS = 40,
    SWAP_WAIT_MS = 500
};

static hf_file_info describe(const struct stat *status) {
    hf_file_info info = {
        .type = HF_FILE_OTHER,
        .mode = (int)(status->st_mode & 07777),
        .size = status->st_size,
        .modified_ns = status->st_mtim.tv_sec * INT64_C(1000000000) + status->st_mtim.tv_nsec,
        .changed_ns = status->st_ctim.tv_sec * INT64_C(1000000000) + status->st_ctim.tv_nsec,
        .inode = status->st_ino,
    };
    if (S_ISREG(status->st_mode))
        info.type = HF_FILE_REGULAR;
    else if (S_ISDIR(status->st_mode))
        info.type = HF_FILE_DIR;
    else if (S_ISLNK(status->st_mode))
        info.type = HF_FILE_LINK;
    return info;
}

hf_file_info hf_file_stat(const char *path) {
    struct stat status;
    return path && stat(path, &status) == 0 ? describe(&status) : (hf_file_info){0};
}

hf_file_info hf_file_lstat(const char *path) {
    struct stat status;
    return path && lstat(path, &status) == 0 ? describe(&status) : (hf_file_info){0};
}

bool hf_file_exists(const char *path) {
    return hf_file_stat(path).type != HF_FILE_NONE;
}

bool hf_file_is_dir(const char *path) {
    return hf_file_stat(path).type == HF_FILE_DIR;
}

static const char *resolve(hf_arena *arena, const char *path, int hops_left) {
    char found[PATH_MAX];
    if (realpath(path, found))
        return hf_copy(arena, found);
    const char *parent = hf_path_parent(arena, path);
    if (hf_equal(parent, path) || hops_left == 0)
        return path;
    parent = resolve(arena, parent, hops_left - 1);
    /* A dangling symlink still says where the file belongs. */
    ssize_t len = readlink(path, found, sizeof found - 1);
    if (len <= 0)
        return hf_path_join(arena, parent, hf_path_name(path));
    found[len] = '\0';
    return resolve(arena, hf_path_join(arena, parent, found), hops_left - 1);
}

const char *hf_file_resolve(hf_arena *arena, const char *path) {
    return resolve(arena, path, MAX_SYMLINK_HOPS);
}

static hf_status fail_too_large(hf_err *err, const char *name, size_t max_bytes) {
    return hf_fail(err, HF_ERR_INVALID, "'%s' is larger than the limit of %zu bytes; split it up",
                   name, max_bytes);
}

hf_status hf_file_read_stream(hf_arena *arena, int fd, const char *name, size_t max_bytes,
                              hf_str *content, hf_err *err) {
    hf_buf buf = {.arena = arena};
    for (;;) {
        char chunk[16384];
        ssize_t got = read(fd, chunk, sizeof chunk);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return hf_fail_errno(err, "read", name);
        hf_buf_add(&buf, (hf_str){chunk, got < 0 ? 0 : (size_t)got});
        if (buf.len > max_bytes)
            return fail_too_large(err, name, max_bytes);
    }
    *content = hf_buf_str(&buf);
    return HF_OK;
}

/* Non-blocking, so that a FIFO in a file's place cannot hang the caller. */
static int open_regular(const char *path, size_t *size) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status = {0};
    if (fd < 0)
        return -1;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        *size = (size_t)status.st_size;
        return fd;
    }
    close(fd);
    errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    return -1;
}

static bool read_range(hf_arena *arena, int fd, size_t offset, size_t size, hf_str *content) {
    char *bytes = HF_NEW(arena, char, size + 1);
    *content = (hf_str){bytes, 0};
    while (content->len < size) {
        ssize_t got =
            pread(fd, bytes + content->len, size - content->len, (off_t)(offset + content->len));
        if (got <= 0)
            return got == 0;
        content->len += (size_t)got;
    }
    return true;
}

hf_status hf_file_read(hf_arena *arena, const char *path, size_t max_bytes, hf_str *content,
                       hf_err *err) {
    size_t size = 0;
    *content = hf_str_of(NULL);
    int fd = open_regular(path, &size);
    if (fd < 0)
        return hf_fail_errno(err, "read", path);
    hf_status status = HF_OK;
    if (size > max_bytes)
        status = fail_too_large(err, path, max_bytes);
    else if (!read_range(arena, fd, 0, size, content))
        status = hf_fail_errno(err, "read", path);
    close(fd);
    return status;
}

const char *hf_file_read_text(hf_arena *arena, const char *path, size_t max_bytes) {
    size_t size = 0;
    int fd = path ? open_regular(path, &size) : -1;
    if (fd < 0)
        return NULL;
    hf_str content;
    bool was_read = size <= max_bytes && read_range(arena, fd, 0, size, &content);
    close(fd);
    return was_read ? content.ptr : NULL;
}

hf_str hf_file_read_tail(hf_arena *arena, const char *path, size_t max_bytes) {
    size_t size = 0;
    hf_str content = hf_str_of(NULL);
    int fd = path ? open_regular(path, &size) : -1;
    if (fd >= 0) {
        size_t wanted = HF_MIN(size, max_bytes);
        read_range(arena, fd, size - wanted, wanted, &content);
        close(fd);
    }
    return content;
}

bool hf_file_write_all(int fd, hf_str content) {
    while (content.len > 0) {
        ssize_t written = write(fd, content.ptr, content.len);
        if (written < 0 && errno != EINTR)
            return false;
        content = hf_str_from(content, written < 0 ? 0 : (size_t)written);
    }
    return true;
}

static const char *draft_of(hf_arena *arena, const char *target, const char *writer) {
    return hf_format(arena, "%s/.%.200s.%s.tmp", hf_path_parent(arena, target),
                     hf_path_name(target), writer);
}

/* On failure errno has the cause. */
static bool write_draft(const char *draft, const char *target, hf_str content, int mode,
                        bool sync) {
    hf_file_info old = hf_file_stat(target);
    /* A rename would get past the file's own write protection. */
    if (old.type != HF_FILE_NONE && access(target, W_OK) != 0)
        return false;
    unlink(draft);
    int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd < 0)
        return false;
    bool written = (old.type == HF_FILE_NONE || fchmod(fd, (mode_t)old.mode) == 0) &&
                   hf_file_write_all(fd, content) && (!sync || fsync(fd) == 0);
    return close(fd) == 0 && written;
}

static hf_status replace(hf_arena *arena, const char *path, hf_str content, int mode, bool sync,
                         hf_err *err) {
    const char *target = hf_file_resolve(arena, path);
    const char *draft = draft_of(arena, target, hf_format(arena, "%ld", (long)getpid()));
    if (write_draft(draft, target, content, mode, sync) && rename(draft, target) == 0)
        return HF_OK;
    hf_status status = hf_fail_errno(err, "write", path);
    unlink(draft);
    return status;
}

static bool still_holds(hf_arena *arena, const char *path, hf_str expected) {
    hf_str found;
    hf_err ignored;
    if (!expected.ptr)
        return !hf_file_exists(path);
    return hf_file_read(arena, path, expected.len, &found, &ignored) == HF_OK &&
           hf_str_equal(found, expected);
}

/* The folder is locked, since the file itself is replaced. Where folders cannot be locked, the
 * comparison still stands. */
static bool take_turn(int folder) {
    int64_t give_up_ms = hf_clock_monotonic_ms() + SWAP_WAIT_MS;
    while (flock(folder, LOCK_EX | LOCK_NB) != 0 && (errno == EWOULDBLOCK || errno == EINTR)) {
        if (hf_clock_monotonic_ms() >= give_up_ms)
            return false;
        hf_clock_sleep_us(1000);
    }
    return true;
}

hf_status hf_file_swap(hf_arena *arena, const char *path, hf_str expected, hf_str content, int mode,
                       hf_err *err) {
    const char *target = hf_file_resolve(arena, path);
    const char *draft = draft_of(arena, target, "holdfast");
    int folder = open(hf_path_parent(arena, target), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return hf_fail_errno(err, "write", path);
    hf_status status = HF_OK;
    if (!take_turn(folder)) {
        status = hf_fail(err, HF_ERR_BUSY, "another process is writing '%s'; try again", path);
    } else {
        /* Compared after the slow part, so that an editor's save has the least room to slip in. */
        bool written = write_draft(draft, target, content, mode, true);
        if (written && !still_holds(arena, target, expected))
            status = hf_fail(err, HF_ERR_BUSY, "'%s' changed meanwhile; try again", path);
        else if (!written || rename(draft, target) != 0)
            status = hf_fail_errno(err, "write", path);
        unlink(draft);
    }
    close(folder);
    return status;
}

hf_status hf_file_write(hf_arena *arena, const char *path, hf_str content, int mode, hf_err *err) {
    return replace(arena, path, content, mode, true, err);
}

hf_status hf_file_write_unsynced(hf_arena *arena, const char *path, hf_str content, int mode,
                                 hf_err *err) {
    return replace(arena, path, content, mode, false, err);
}

hf_status hf_file_append(const char *path, hf_str content, hf_err *err) {
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0600);
    if (fd < 0)
        return hf_fail_errno(err, "write", path);
    hf_status status = hf_file_write_all(fd, content) ? HF_OK : hf_fail_errno(err, "write", path);
    close(fd);
    return status;
}

hf_status hf_file_rename(const char *from, const char *to, hf_err *err) {
    return rename(from, to) == 0 ? HF_OK : hf_fail_errno(err, "move", from);
}

hf_status hf_file_remove(const char *path, hf_err *err) {
    return remove(path) == 0 || errno == ENOENT ? HF_OK : hf_fail_errno(err, "remove", path);
}

hf_status hf_dir_make(hf_arena *arena, const char *path, int mode, hf_err *err) {
    if (hf_file_is_dir(path))
        return HF_OK;
    const char *parent = hf_path_parent(arena, path);
    if (!hf_equal(parent, path))
        HF_CHECK(hf_dir_make(arena, parent, mode, err));
    if (mkdir(path, (mode_t)mode) == 0 || (errno == EEXIST && hf_file_is_dir(path)))
        return HF_OK;
    return hf_fail_errno(err, "create the folder", path);
}

hf_strings hf_dir_list(hf_arena *arena, const char *path) {
    hf_strings names = {0};
    DIR *dir = path ? opendir(path) : NULL;
    if (!dir)
        return names;
    for (const struct dirent *entry; (entry = readdir(dir));)
        if (!hf_equal(entry->d_name, ".") && !hf_equal(entry->d_name, ".."))
            hf_strings_add(arena, &names, hf_copy(arena, entry->d_name));
    closedir(dir);
    hf_strings_sort(&names);
    return names;
}

static void close_lock(void *fd) {
    close(*(int *)fd);
}

hf_status hf_file_lock(hf_arena *arena, const char *path, int64_t wait_ms, hf_err *err) {
    int *fd = HF_NEW(arena, int, 1);
    *fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (*fd < 0)
        return hf_fail_errno(err, "lock", path);
    hf_arena_defer(arena, close_lock, fd);
    int64_t give_up_ms = hf_clock_monotonic_ms() + wait_ms;
    while (flock(*fd, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK && errno != EINTR)
            return hf_fail_errno(err, "lock", path);
        if (hf_clock_monotonic_ms() >= give_up_ms)
            return hf_fail(err, HF_ERR_BUSY, "another process holds '%s'; try again", path);
        hf_clock_sleep_us(1000);
    }
    return HF_OK;
}
