#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/sbctl/commands.h"
#include "clients/sbctl/report.h"
#include "clients/sbctl/transfer/transfer.h"
#include "protocol/image.h"

static bool cannot_write(const char *path) {
    return report_failure("cannot write %s: %s", path, strerror(errno));
}

/* A backup that cannot be restored is worse than none, since nobody knows. */
static bool check_loads(const Buffer *image, const Stamp *stamp) {
    ImageReport found;
    RailError error;
    World *world = image_load(image, &found, &error);
    if (world == NULL && found.too_new) {
        report("the export is not checked, since the server is newer than this sbctl");
        return true;
    }
    if (world == NULL) return report_failure("the export would not load: %s", error.message);
    char hash[HASH_TEXT_BYTES];
    format_world_hash(world, hash);
    world_destroy(world);
    return found.load.converted || strcmp(hash, stamp->hash) == 0 ||
           report_failure("the export loads with hash %s, but the world's is %s", hash,
                          stamp->hash);
}

static bool write_image(const Buffer *image, FILE *file, const char *label) {
    return (fwrite(image->bytes, 1, image->length, file) == image->length && fflush(file) == 0) ||
           cannot_write(label);
}

/* An earlier export of that name stays whole until the new one is on the disk. */
static bool replace_file(const Buffer *image, const char *path) {
    char draft[PATH_MAX];
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int descriptor = mkstemp(draft);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (file == NULL) return cannot_write(path);
    bool written = write_image(image, file, path) &&
                   ((fsync(descriptor) == 0 && rename(draft, path) == 0) || cannot_write(path));
    fclose(file);
    if (!written) unlink(draft);
    return written;
}

/* A pipe or a device is written to, not replaced. */
static bool write_to(const Buffer *image, const char *path) {
    if (strcmp(path, "-") == 0) return write_image(image, stdout, "the output");
    struct stat status;
    if (stat(path, &status) != 0) return replace_file(image, path);
    if (S_ISREG(status.st_mode)) {
        char target[PATH_MAX];
        return replace_file(image, realpath(path, target) ? target : path);
    }
    FILE *file = fopen(path, "wb");
    if (file == NULL) return cannot_write(path);
    bool written = write_image(image, file, path);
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
    Buffer image = {0};
    bool downloaded = connection && download_world(connection, &image, &stamp);
    connection_close(connection);
    bool exported = downloaded && check_loads(&image, &stamp) && write_to(&image, path);
    buffer_free(&image);
    if (exported) report("exported tick %.0f, hash %s", stamp.tick, stamp.hash);
    return exported ? EXIT_SUCCESS : EXIT_FAILURE;
}

const Command export_command = {
    .name = "export",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "Save a running world to one file, and check that it loads.",
    .connects = true,
    .run = export_world,
};
