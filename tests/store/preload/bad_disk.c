/* Preloaded into a server, this makes its data folder fail as a test says. The file that
 * BAD_DISK_SWITCH names holds one word, read at each call:
 *
 *     full, readonly   writes fail with ENOSPC or EROFS
 *     nosync           writes succeed, and syncs fail with EIO
 *     slow             syncs wait until the word changes
 *
 * Only SQLite and the store use pwrite and the syncs, so no other file is affected. */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool fault_is(const char *word) {
    const char *path = getenv("BAD_DISK_SWITCH");
    char text[16] = "";
    int file = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0) return false;
    bool same = read(file, text, sizeof text - 1) > 0 && strcmp(text, word) == 0;
    close(file);
    return same;
}

static int fail_with(int number) {
    errno = number;
    return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved */

ssize_t pwrite64(int file, const void *bytes, size_t length, off64_t offset) {
    if (fault_is("full")) return fail_with(ENOSPC);
    if (fault_is("readonly")) return fail_with(EROFS);
    return syscall(SYS_pwrite64, file, bytes, length, offset);
}

ssize_t pwrite(int file, const void *bytes, size_t length, off_t offset) {
    return pwrite64(file, bytes, length, offset);
}

int fsync(int file) {
    while (fault_is("slow")) usleep(2000);
    return fault_is("nosync") ? fail_with(EIO) : (int)syscall(SYS_fsync, file);
}

int fdatasync(int file) {
    return fsync(file);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
