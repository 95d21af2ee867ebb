#include "protocol/image.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/hash.h"

/* The line ends show a transfer that took the file for text. */
static const char magic[] = "\x89Switchback\r\n\x1a\n";
enum { MAGIC_BYTES = sizeof magic - 1, IMAGE_FORMAT = 1 };

#define refuse(error, ...) rail_fail(error, RAIL_INVALID_PARAMS, "data", __VA_ARGS__)

#define MIN_CLOCK_SPEED 0.01
#define MAX_CLOCK_SPEED 1000.0

void stored_clock_code(StoredClock *clock, Codec *codec) {
    codec_bool(codec, "paused", &clock->paused);
    codec_f64(codec, "speed", &clock->speed, MIN_CLOCK_SPEED, MAX_CLOCK_SPEED);
}

void format_hash(uint64_t hash, char *text) {
    snprintf(text, HASH_TEXT_BYTES, "%016" PRIx64, hash);
}

void format_world_hash(World *world, char *text) {
    format_hash(world_hash(world), text);
}

size_t image_begin(World *world, StoredClock clock, Buffer *image) {
    uint32_t format = IMAGE_FORMAT;
    Codec codec = {.output = image};
    buffer_append(image, magic, MAGIC_BYTES);
    codec_u32(&codec, "format", &format, UINT32_MAX);
    stored_clock_code(&clock, &codec);
    size_t snapshot_at = image->length;
    world_save(world, image);
    return snapshot_at;
}

void image_seal(Buffer *image) {
    uint64_t checksum = hash_bytes(image->bytes, image->length, 0);
    buffer_append(image, &checksum, sizeof checksum);
}

void image_save(World *world, StoredClock clock, Buffer *image) {
    image_begin(world, clock, image);
    image_seal(image);
}

bool image_check_start(const char *bytes, size_t length, RailError *error) {
    return (length > 0 && memcmp(bytes, magic, length < MAGIC_BYTES ? length : MAGIC_BYTES) == 0) ||
           refuse(error, "this is not an exported Switchback world");
}

/* Leaves the codec on the snapshot. */
static bool read_frame(const Buffer *image, Codec *codec, ImageReport *report, RailError *error) {
    uint64_t checksum;
    if (!image_check_start(image->bytes, image->length, error)) return false;
    if (image->length < MAGIC_BYTES + sizeof checksum)
        return refuse(error, "the world is cut short");
    size_t checked = image->length - sizeof checksum;
    memcpy(&checksum, image->bytes + checked, sizeof checksum);
    *codec =
        (Codec){.input = (uint8_t *)image->bytes + MAGIC_BYTES, .remaining = checked - MAGIC_BYTES};
    uint32_t format = 0;
    codec_u32(codec, "format", &format, UINT32_MAX);
    report->too_new = format > IMAGE_FORMAT;
    if (report->too_new) {
        return refuse(error, "the world has format %u, which is newer than this server's (%d)",
                      format, IMAGE_FORMAT);
    }
    codec_require(codec, checksum == hash_bytes(image->bytes, checked, 0), "checksum");
    stored_clock_code(&report->clock, codec);
    return codec->fault == NULL ||
           refuse(error, "the world is damaged or cut short: its %s is wrong", codec->fault);
}

World *image_load(const Buffer *image, ImageReport *report, RailError *error) {
    Codec codec;
    *report = (ImageReport){0};
    if (!read_frame(image, &codec, report, error)) return NULL;
    RailError cause;
    World *world = world_load(codec.input, codec.remaining, &report->load, &cause);
    if (world != NULL) return world;
    report->too_new = cause.reason == RAIL_UNAVAILABLE;
    (void)refuse(error, "%s", cause.message);
    return NULL;
}
