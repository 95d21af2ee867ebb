#include "clients/sbctl/commands.h"
#include "clients/sbctl/files.h"
#include "clients/sbctl/report.h"
#include "clients/sbctl/transfer/transfer.h"

#define MAX_IMAGE_BYTES ((size_t)8 << 30)
#define SAVED_AS_TEXT "was saved as text, which damages an export: use \"sbctl export FILE\""

/* The server judges the image. These are what commonly happens to one on its way to the disk. */
static bool check_unaltered(const Buffer *image) {
    static const struct {
        const char *start, *problem;
    } signs[] = {
        {"\x1f\x8b", "is gzipped: use gunzip -c FILE | sbctl restore -"},
        {"\xff\xfe", SAVED_AS_TEXT},
        {"\xef\xbb\xbf", SAVED_AS_TEXT},
        {"{", "is JSON, not an exported world; \"sbctl run\" plays a script"},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (strncmp(image->bytes, signs[i].start, strlen(signs[i].start)) == 0) {
            return report_failure("the file %s", signs[i].problem);
        }
    }
    return image->length > 0 || report_failure("the file is empty");
}

static bool send_image(const Endpoint *endpoint, const Buffer *image, bool replace, Stamp *stamp) {
    bool created;
    Connection *connection = open_or_create_world(endpoint, &created);
    if (connection == NULL) return false;
    bool sent = upload_world(connection, image, replace, NULL, stamp);
    if (!sent && connection_fault(connection))
        report("with no reply, the world is either as it was or the whole copy");
    if (!sent && created) remove_created_world(connection, endpoint);
    connection_close(connection);
    return sent;
}

static int restore_world(const Arguments *arguments) {
    const char *path = arguments->operands.items[0];
    Endpoint endpoint = endpoint_from_arguments(arguments);
    bool replace = endpoint.repair = arguments_get(arguments, "replace") != NULL;
    Buffer image = {0};
    Stamp stamp;
    bool restored = file_read(path, MAX_IMAGE_BYTES, &image) && check_unaltered(&image) &&
                    send_image(&endpoint, &image, replace, &stamp);
    buffer_free(&image);
    if (restored) {
        report("restored tick %.0f, hash %s", stamp.tick, stamp.hash);
    } else {
        report("the restore of %s failed", file_label(path));
    }
    return restored ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const Option options[] = {
    {"replace", NULL, "overwrite a world that is not empty, or is set aside", NULL},
    {0},
};

const Command restore_command = {
    .name = "restore",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Load an exported world into a running server.",
    .details = "The world that --world names is created if need be.",
    .options = options,
    .connects = true,
    .run = restore_world,
};
