#include "core/base/codec.h"

#include "core/base/ids.h"
#include "core/base/utf8.h"

static const uint8_t *take(Codec *codec, const char *field, size_t length) {
    if (!codec_require(codec, length <= codec->remaining, field)) return NULL;
    codec->input += length;
    codec->remaining -= length;
    return codec->input - length;
}

void codec_skip(Codec *codec, const char *field, size_t length) {
    take(codec, field, length);
}

static uint64_t read_integer(Codec *codec, const char *field) {
    uint64_t value = 0;
    for (unsigned shift = 0; codec_require(codec, shift < 64, field); shift += 7) {
        const uint8_t *byte = take(codec, field, 1);
        if (byte == NULL) break;
        value |= (uint64_t)(*byte & 0x7f) << shift;
        if (*byte < 0x80) break;
    }
    return value;
}

uint64_t codec_read_u64(Codec *codec, const char *field, uint64_t max) {
    uint64_t read = read_integer(codec, field);
    return codec_require(codec, read <= max, field) ? read : 0;
}

double codec_read_f64(Codec *codec, const char *field, double min, double max) {
    double value;
    const uint8_t *bytes = take(codec, field, sizeof value);
    if (bytes == NULL) return min;
    memcpy(&value, bytes, sizeof value);
    return codec_require(codec, value >= min && value <= max, field) ? value : min;
}

void codec_i32s(Codec *codec, const char *field, int32_t *values, size_t count, int32_t max) {
    if (codec->output) {
        buffer_append(codec->output, values, count * sizeof *values);
        return;
    }
    const uint8_t *bytes = take(codec, field, count * sizeof *values);
    if (bytes) memcpy(values, bytes, count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        if (!codec_require(codec, values[i] >= 0 && values[i] <= max, field)) values[i] = 0;
    }
}

static bool is_printable_utf8(const uint8_t *bytes, size_t length) {
    for (size_t at = 0, taken; at < length; at += taken) {
        uint32_t point;
        taken = decode_utf8((const char *)bytes + at, length - at, &point);
        if (taken == 0 || point < ' ') return false;
    }
    return true;
}

void codec_text(Codec *codec, const char *field, Text **text, uint32_t max_bytes) {
    uint32_t length = codec->output && *text ? (*text)->length : NO_ID;
    codec_optional_id(codec, field, &length, max_bytes + 1);
    if (codec->output) {
        if (*text) buffer_append(codec->output, (*text)->chars, length);
        return;
    }
    const uint8_t *bytes = length == NO_ID ? NULL : take(codec, field, length);
    bool valid = bytes && codec_require(codec, is_printable_utf8(bytes, length), field);
    *text = valid ? text_from_bytes((const char *)bytes, length) : NULL;
}
