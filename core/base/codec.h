/* Reads or writes a snapshot, field by field. One function describes a record in both directions,
 * so the two cannot drift apart. Reading checks each value against its range. After a fault every
 * read gives the low end of its range and every count is 0, so callers test `fault` only before
 * they use a value to look something up.
 *
 * A record has fixed fields, which never change once released, and grows by tagged ones:
 *
 *     codec_f64(codec, "length", &car->length, MIN_CAR_LENGTH, MAX_CAR_LENGTH);
 *     if (codec_tagged(codec, CAR_MASS, car->mass != 0))
 *         codec_f64(codec, "car mass", &car->mass, 0, MAX_MASS);
 *     codec_end_record(codec);
 */
#pragma once

#include <stdbool.h>

#include "core/base/buffer.h"
#include "core/base/text.h"

/* See record_cache.h. */
typedef enum {
    CACHING_OFF,
    CACHING_USE,
    CACHING_FILL, /* only bring the cache up to date, and write no cached record */
} Caching;

typedef struct {
    Buffer *output; /* NULL when reading */
    const uint8_t *input;
    size_t remaining;
    const char *fault; /* the first field that was wrong */
    bool unknown_tag;  /* the fault is a field or section that a later version added */
    uint32_t format;   /* of the snapshot that is being read; 0 stands for the latest */
    Caching caching;
    int64_t runs_to_fill; /* falls below 0 if more were wanted */
    size_t cached_bytes;  /* of the runs that filling has passed */
} Codec;

static inline bool codec_reading(const Codec *codec) {
    return codec->output == NULL;
}

/* Records `field` as the fault unless `holds`. True while there is no fault. */
static inline bool codec_require(Codec *codec, bool holds, const char *field) {
    if (!holds && codec->fault == NULL) codec->fault = field;
    return codec->fault == NULL;
}

/* Saving a world holds up its ticks, so numbers are written inline, and only read through these. */
uint64_t codec_read_u64(Codec *codec, const char *field, uint64_t max);
double codec_read_f64(Codec *codec, const char *field, double min, double max);

/* For the few records that are most of a snapshot: each writes to room that has been made, and
 * returns where it ended. Integers are LEB128. */
enum { MOST_INTEGER_BYTES = 10 };

static inline char *codec_put_u64(char *next, uint64_t value) {
    for (; value >= 0x80; value >>= 7) *next++ = (char)(value | 0x80);
    *next++ = (char)value;
    return next;
}

static inline char *codec_put_f64(char *next, double value) {
    return (char *)memcpy(next, &value, sizeof value) + sizeof value;
}

static inline void codec_write_u64(Buffer *output, uint64_t value) {
    char *start = buffer_room(output, MOST_INTEGER_BYTES);
    size_t length = output->length;
    output->length = length + (size_t)(codec_put_u64(start, value) - start);
}

static inline void codec_u64(Codec *codec, const char *field, uint64_t *value, uint64_t max) {
    if (codec_reading(codec)) {
        *value = codec_read_u64(codec, field, max);
    } else {
        codec_write_u64(codec->output, *value);
    }
}

static inline void codec_u32(Codec *codec, const char *field, uint32_t *value, uint32_t max) {
    if (codec_reading(codec)) {
        *value = (uint32_t)codec_read_u64(codec, field, max);
    } else {
        codec_write_u64(codec->output, *value);
    }
}

static inline void codec_bool(Codec *codec, const char *field, bool *value) {
    if (codec_reading(codec)) {
        *value = codec_read_u64(codec, field, 1);
    } else {
        buffer_append(codec->output, &(char){*value ? 1 : 0}, 1);
    }
}

/* Eight bytes, bit for bit. NaN is in no range. */
static inline void codec_f64(Codec *codec, const char *field, double *value, double min,
                             double max) {
    if (codec_reading(codec)) {
        *value = codec_read_f64(codec, field, min, max);
    } else {
        buffer_append(codec->output, value, sizeof *value);
    }
}

/* Whether the fields under that tag are there: `present` when writing. A tag is from 1 to 255, and
 * keeps its meaning and its place in its record for good. What is absent is left as it was. */
static inline bool codec_tagged(Codec *codec, uint8_t tag, bool present) {
    if (!codec_reading(codec)) {
        if (present) buffer_append(codec->output, &tag, 1);
        return present;
    }
    if (codec->format == 1 || codec->fault || codec->remaining == 0 || *codec->input != tag)
        return false;
    codec->input++;
    codec->remaining--;
    return true;
}

/* A flag that is stored as a tag alone. */
static inline void codec_tagged_flag(Codec *codec, uint8_t tag, bool *flag) {
    if (codec_tagged(codec, tag, *flag) && codec_reading(codec)) *flag = true;
}

/* Ends the tagged fields. One that is left unread is a fault, since dropping it would lose it. */
static inline void codec_end_record(Codec *codec) {
    if (codec_tagged(codec, 0, true) || codec->format == 1 || codec->fault) return;
    codec->unknown_tag = codec->remaining > 0;
    codec->fault = "end of a record";
}

/* Passes over that many bytes of input. */
void codec_skip(Codec *codec, const char *field, size_t length);
/* An id below `bound`, or NO_ID. */
static inline void codec_optional_id(Codec *codec, const char *field, uint32_t *id,
                                     uint32_t bound) {
    uint32_t shifted = *id + 1; /* NO_ID wraps to 0 */
    codec_u32(codec, field, &shifted, bound);
    if (codec_reading(codec)) *id = shifted - 1;
}

/* Four bytes each, from 0 to `max`. For long tables, where LEB128 is slow. */
void codec_i32s(Codec *codec, const char *field, int32_t *values, size_t count, int32_t max);
/* UTF-8 with no control characters, or NULL. Reading sets `*text` to a new Text. */
void codec_text(Codec *codec, const char *field, Text **text, uint32_t max_bytes);
/* Writes `count`, or reads one that is no more than `max` or the bytes left. Returns it. */
static inline uint32_t codec_count(Codec *codec, const char *field, uint32_t count, uint32_t max) {
    codec_u32(codec, field, &count, max);
    return codec->output || codec_require(codec, count <= codec->remaining, field) ? count : 0;
}

/* The count of an ARRAY. When reading, the array must be new, and gets that many zeroed items. */
#define CODEC_ARRAY(codec, field, array, max)                             \
    do {                                                                  \
        uint32_t wanted = codec_count(codec, field, (array)->count, max); \
        if (!codec_reading(codec)) break;                                 \
        if (wanted > 0) ARRAY_RESERVE(array, wanted);                     \
        (array)->count = wanted;                                          \
    } while (0)

#define CODEC_ENUM(codec, field, place, last)        \
    do {                                             \
        uint32_t number = (uint32_t) * (place);      \
        codec_u32(codec, field, &number, last);      \
        if (codec_reading(codec)) *(place) = number; \
    } while (0)
