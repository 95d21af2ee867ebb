#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/sbctl/commands.h"
#include "clients/sbctl/report.h"
#include "clients/sbctl/transfer/transfer.h"

static bool cannot_write(const char *path) {
    return report_failure("cannot write %s: %s", path, strerror(errno));
}

/* An earlier export of that name stays whole until the new one is on the disk. */
static bool export_to_file(Connection *connection, const char *path, Stamp *stamp) {
    char draft[PATH_MAX];
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int descriptor = mkstemp(draft);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (file == NULL) return cannot_write(path);
    bool written = download_world(connection, file, path, stamp) &&
                   ((fsync(descriptor) == 0 && rename(draft, path) == 0) || cannot_write(path));
    fclose(file);
    if (!written) unlink(draft);
    return written;
}

/* A pipe or a device is written to, not replaced. */
static bool export_to(Connection *connection, const char *path, Stamp *stamp) {
    if (strcmp(path, "-") == 0) return download_world(connection, stdout, "the output", stamp);
    struct stat status;
    if (stat(path, &status) != 0) return export_to_file(connection, path, stamp);
    if (S_ISREG(status.st_mode)) {
        char target[PATH_MAX];
        return export_to_file(connection, realpath(path, target) ? target : path, stamp);
    }
    FILE *file = fopen(path, "wb");
    if (file == NULL) return cannot_write(path);
    bool written = download_world(connection, file, path, stamp);
    fclose(file);
    return written;
}

static int export_world(const Arguments *arguments) {
    const char *path = arguments->operands.count > 0 ? arguments->operands.items[0] : "-";
    if (strcmp(path, "-") == 0 && isatty(STDOUT_FILENO)) {
        report("an export is not text: name a file, or redirect the output");
        return EXIT_USAGE;
    }
    Endpoint endpoint = endpoint_from_arguments(arguments);
    Connection *connection = connection_open(&endpoint);
    Stamp stamp;
    bool exported = connection && export_to(connection, path, &stamp);
    connection_close(connection);
    if (exported) report("exported tick %.0f, hash %s", stamp.tick, stamp.hash);
    return exported ? EXIT_SUCCESS : EXIT_FAILURE;
}

const Command export_command = {
    .name = "export",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "Save a running world to one file.",
    .connects = true,
    .run = export_world,
};
