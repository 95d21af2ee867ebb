/* Reads or writes a snapshot, field by field. One function describes a record in both directions,
 * so the two cannot drift apart. Reading checks each value against its range. After a fault every
 * read gives the low end of its range and every count is 0, so callers test `fault` only before
 * they use a value to look something up. */
#pragma once

#include <stdbool.h>

#include "core/base/buffer.h"
#include "core/base/text.h"

typedef struct {
    Buffer *output; /* NULL when reading */
    const uint8_t *input;
    size_t remaining;
    const char *fault; /* the first field that was wrong */
} Codec;

static inline bool codec_reading(const Codec *codec) {
    return codec->output == NULL;
}

/* Records `field` as the fault unless `holds`. True while there is no fault. */
bool codec_require(Codec *codec, bool holds, const char *field);

/* Integers are LEB128. */
void codec_u64(Codec *codec, const char *field, uint64_t *value, uint64_t max);
void codec_u32(Codec *codec, const char *field, uint32_t *value, uint32_t max);
void codec_bool(Codec *codec, const char *field, bool *value);
/* An id below `bound`, or NO_ID. */
void codec_optional_id(Codec *codec, const char *field, uint32_t *id, uint32_t bound);
/* Eight bytes, bit for bit. NaN is in no range. */
void codec_f64(Codec *codec, const char *field, double *value, double min, double max);
/* Four bytes each, from 0 to `max`. For long tables, where LEB128 is slow. */
void codec_i32s(Codec *codec, const char *field, int32_t *values, size_t count, int32_t max);
/* UTF-8 with no control characters, or NULL. Reading sets `*text` to a new Text. */
void codec_text(Codec *codec, const char *field, Text **text, uint32_t max_bytes);
/* Writes `count`, or reads one that is no more than `max` or the bytes left. Returns it. */
uint32_t codec_count(Codec *codec, const char *field, uint32_t count, uint32_t max);

/* The count of an ARRAY. When reading, the array must be new, and gets that many zeroed items. */
#define CODEC_ARRAY(codec, field, array, max)                             \
    do {                                                                  \
        uint32_t wanted = codec_count(codec, field, (array)->count, max); \
        if (wanted > 0) ARRAY_RESERVE(array, wanted);                     \
        (array)->count = wanted;                                          \
    } while (0)

#define CODEC_ENUM(codec, field, place, last)   \
    do {                                        \
        uint32_t number = (uint32_t) * (place); \
        codec_u32(codec, field, &number, last); \
        *(place) = number;                      \
    } while (0)
