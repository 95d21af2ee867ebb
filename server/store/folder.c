#include "server/store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A server that was just killed holds its lock until the kernel has taken it apart. */
enum { LOCK_TRIES = 50, LOCK_RETRY_MICROSECONDS = 20000 };
/* SQLite takes paths of up to 512 bytes. */
enum { MAX_FOLDER_BYTES = 400 };

void folder_describe(const Folder *folder, RailError *error, const char *format, ...) {
    char cause[sizeof error->message];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    rail_describe(error, RAIL_UNAVAILABLE, "", "data folder \"%.*s\" %s", MAX_FOLDER_BYTES,
                  folder->path, cause);
}

void folder_describe_write(const Folder *folder, RailError *error, int number) {
    bool full = number == ENOSPC || number == EDQUOT || number == EFBIG;
    folder_describe(folder, error, "%s: %s", full ? "is full" : "cannot be written",
                    strerror(number));
}

/* So that a new folder outlives a power cut, as what is acknowledged in it must. */
static void sync_parent(const char *path) {
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%.*s/..", MAX_FOLDER_BYTES, path);
    int descriptor = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

/* 0, or an errno. */
static int make_folders(const char *path) {
    char prefix[MAX_FOLDER_BYTES + 1];
    size_t length = strlen(path);
    if (length > MAX_FOLDER_BYTES) return ENAMETOOLONG;
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/') continue;
        snprintf(prefix, sizeof prefix, "%.*s", (int)end, path);
        if (access(prefix, F_OK) == 0) continue;
        if (mkdir(prefix, S_IRWXU) != 0 && errno != EEXIST) return errno;
        sync_parent(prefix);
    }
    return 0;
}

static bool lock(const Folder *folder, RailError *error) {
    for (int tries = 1; flock(folder->descriptor, LOCK_EX | LOCK_NB) != 0; tries++) {
        if (errno != EWOULDBLOCK) {
            return folder_fail(folder, error, "cannot be locked: %s", strerror(errno));
        }
        if (tries == LOCK_TRIES) {
            return folder_fail(folder, error,
                               "is in use by another server; stop that one, or pass another "
                               "--data, or --memory");
        }
        usleep(LOCK_RETRY_MICROSECONDS);
    }
    return true;
}

bool folder_open(Folder *folder, const char *path, RailError *error) {
    *folder = (Folder){.path = path, .descriptor = -1};
    int fault = make_folders(path);
    if (fault) return folder_fail(folder, error, "cannot be created: %s", strerror(fault));
    return folder_open_existing(folder, path, error);
}

bool folder_open_existing(Folder *folder, const char *path, RailError *error) {
    folder->path = path;
    folder->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->descriptor < 0) {
        return folder_fail(folder, error, "cannot be opened: %s", strerror(errno));
    }
    if (lock(folder, error)) return true;
    folder_close(folder);
    return false;
}

void folder_close(Folder *folder) {
    if (folder->descriptor >= 0) close(folder->descriptor);
    folder->descriptor = -1;
}

void folder_join(const Folder *folder, const char *name, char *path) {
    /* SQLite would read a path that starts with "file:" as a URI. */
    snprintf(path, PATH_MAX, "%s%s/%s", folder->path[0] == '/' ? "" : "./", folder->path, name);
}

bool folder_has(const Folder *folder, const char *name) {
    return faccessat(folder->descriptor, name, F_OK, 0) == 0 || errno != ENOENT;
}

static bool write_all(int descriptor, const char *bytes, size_t length) {
    while (length > 0) {
        ssize_t written = write(descriptor, bytes, length);
        if (written < 0) return false;
        bytes += written;
        length -= (size_t)written;
    }
    return true;
}

bool folder_write(const Folder *folder, const char *name, const void *bytes, size_t length,
                  RailError *error) {
    char draft[NAME_MAX];
    snprintf(draft, sizeof draft, "%s.new", name);
    int at = folder->descriptor;
    int file = openat(at, draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    bool written = file >= 0 && write_all(file, bytes, length) && fsync(file) == 0 &&
                   renameat(at, draft, at, name) == 0 && fsync(at) == 0;
    if (!written) {
        folder_describe_write(folder, error, errno);
        unlinkat(at, draft, 0);
    }
    if (file >= 0) close(file);
    return written;
}
