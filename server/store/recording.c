#include "server/store/recording.h"

#include <errno.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/image.h"
#include "protocol/json/base64.h"
#include "protocol/json/write.h"
#include "server/store/handover.h"

enum { IMAGE_BYTES_A_LINE = 3 << 18 };

static void begin_line(Buffer *lines, const char *id, const World *world) {
    json_raw(lines, "{");
    json_put_string(lines, "world", id);
    json_put_integer(lines, "tick", world_tick(world));
}

void recording_add_image(Buffer *lines, const char *id, World *world, StoredClock clock) {
    Buffer image = {0};
    image_save(world, clock, &image);
    for (size_t at = 0; at < image.length; at += IMAGE_BYTES_A_LINE) {
        bool more = image.length - at > IMAGE_BYTES_A_LINE;
        begin_line(lines, id, world);
        json_key(lines, "image");
        base64_append_quoted(lines, image.bytes + at,
                             more ? IMAGE_BYTES_A_LINE : image.length - at);
        json_raw(lines, more ? ",\"more\":true}\n" : "}\n");
    }
    buffer_free(&image);
}

void recording_add_command(Buffer *lines, const char *id, const World *world,
                           const Buffer *record) {
    begin_line(lines, id, world);
    json_key(lines, "command");
    buffer_append(lines, record->bytes, record->length);
    json_raw(lines, "}\n");
}

void recording_add_hash(Buffer *lines, const char *id, World *world) {
    char hash[HASH_TEXT_BYTES];
    format_world_hash(world, hash);
    begin_line(lines, id, world);
    json_put_string(lines, "hash", hash);
    json_raw(lines, "}\n");
}

void recording_add_removal(Buffer *lines, const char *id, const World *world) {
    begin_line(lines, id, world);
    json_raw(lines, ",\"removed\":true}\n");
}

/* A server that was killed may have left half a line. */
static bool drop_torn_line(int file, off_t size) {
    char block[4096];
    for (off_t end = size; end > 0;) {
        off_t start = end > (off_t)sizeof block ? end - (off_t)sizeof block : 0;
        if (pread(file, block, (size_t)(end - start), start) != end - start) return false;
        const char *newline = memrchr(block, '\n', (size_t)(end - start));
        if (newline) return ftruncate(file, start + (newline - block) + 1) == 0;
        end = start;
    }
    return ftruncate(file, 0) == 0;
}

/* NULL, or why the file cannot be added to. */
static const char *prepare(FILE *file) {
    int descriptor = fileno(file);
    struct stat status;
    char start[sizeof RECORDING_START] = "";
    if (fstat(descriptor, &status) != 0) return strerror(errno);
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0) return "another server is recording to it";
    if (status.st_size > 0) {
        if (pread(descriptor, start, sizeof start - 1, 0) < 0) return strerror(errno);
        if (strcmp(start, RECORDING_START) != 0) return "it exists, and is not a recording";
        if (!drop_torn_line(descriptor, status.st_size)) return strerror(errno);
    }
    fprintf(file, RECORDING_START "%d,\"simulation\":%d,\"server\":\"%s\"}\n", RECORDING_FORMAT,
            SIMULATION_VERSION, SWITCHBACK_VERSION);
    return fflush(file) == 0 ? NULL : strerror(errno);
}

FILE *recording_open(const char *path, RailError *error) {
    FILE *file = fopen(path, "a+e");
    const char *fault = file ? prepare(file) : strerror(errno);
    if (fault == NULL) return file;
    rail_describe(error, RAIL_UNAVAILABLE, "", "cannot record to \"%s\": %s", path, fault);
    if (file) fclose(file);
    return NULL;
}
