#include "clients/sbctl/import/tiled/cells.h"

#include <ctype.h>
#include <math.h>
#include <mbedtls/base64.h>
#include <zstd.h>

#include "clients/sbctl/json.h"

static bool from_array(const Document *document, const cJSON *data, IdList *gids) {
    for (const cJSON *item = data->child; item != NULL; item = item->next) {
        double gid = item->valuedouble;
        if (!cJSON_IsNumber(item) || gid < 0 || gid > UINT32_MAX || gid != floor(gid)) {
            return document_fail(document, item, "a tile in the layer's data is not a tile id");
        }
        ARRAY_PUSH(gids, (uint32_t)gid);
    }
    return true;
}

static bool from_csv(const Document *document, const cJSON *data, IdList *gids) {
    static const char separators[] = ", \t\r\n";
    const char *text = data->valuestring;
    for (const char *at = text + strspn(text, separators); *at; at += strspn(at, separators)) {
        char *end;
        unsigned long long gid = strtoull(at, &end, 10);
        size_t length = strcspn(at, separators);
        if (!isdigit((unsigned char)*at) || end != at + length || gid > UINT32_MAX) {
            return document_fail(document, data, "\"%.*s\" in the layer's data is not a tile id",
                                 length < 20 ? (int)length : 20, at);
        }
        ARRAY_PUSH(gids, (uint32_t)gid);
        at = end;
    }
    return true;
}

static bool decode_base64(const char *text, Buffer *bytes) {
    Buffer digits = {0};
    for (; *text != '\0'; text++) {
        if (!isspace((unsigned char)*text)) buffer_append(&digits, text, 1);
    }
    uint8_t *room = (uint8_t *)buffer_room(bytes, digits.length + 1);
    int status = mbedtls_base64_decode(room, digits.length + 1, &bytes->length,
                                       (const uint8_t *)digits.bytes, digits.length);
    buffer_free(&digits);
    return status == 0;
}

/* These return how many bytes they wrote, or SIZE_MAX if the data is damaged or does not fit. */

static size_t unpack_zlib(const Buffer *packed, void *room, size_t size) {
    z_stream stream = {.next_in = (Bytef *)packed->bytes,
                       .avail_in = (uInt)packed->length,
                       .next_out = room,
                       .avail_out = (uInt)size};
    enum { ZLIB_OR_GZIP = 32 };
    if (inflateInit2(&stream, MAX_WBITS + ZLIB_OR_GZIP) != Z_OK) abort();
    bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    return whole ? stream.total_out : SIZE_MAX;
}

static size_t unpack(const char *compression, const Buffer *packed, void *room, size_t size) {
    if (strcmp(compression, "zstd") == 0) {
        size_t written = ZSTD_decompress(room, size, packed->bytes, packed->length);
        return ZSTD_isError(written) ? SIZE_MAX : written;
    }
    if (compression[0] != '\0') return unpack_zlib(packed, room, size);
    if (packed->length > size) return SIZE_MAX;
    memcpy(room, packed->bytes, packed->length);
    return packed->length;
}

static bool from_base64(const Document *document, const cJSON *layer, const cJSON *data,
                        uint32_t count, IdList *gids) {
    const char *compression = member_text(layer, "compression");
    if (compression[0] != '\0' && strcmp(compression, "zlib") != 0 &&
        strcmp(compression, "gzip") != 0 && strcmp(compression, "zstd") != 0) {
        return document_fail(document, layer, "unknown compression \"%.20s\"", compression);
    }
    ARRAY_RESERVE(gids, (size_t)count + 1);
    Buffer packed = {0};
    size_t size = decode_base64(data->valuestring, &packed)
                      ? unpack(compression, &packed, gids->items, 4 * (size_t)count)
                      : SIZE_MAX;
    buffer_free(&packed);
    if (size == SIZE_MAX) {
        return document_fail(document, data,
                             "the layer's base64 %s data is damaged, or holds over %u tiles",
                             compression[0] ? compression : "plain", count);
    }
    gids->count = (uint32_t)(size / 4);
    ARRAY_EACH (uint32_t, gid, gids) {
        const uint8_t *bytes = (const uint8_t *)gid;
        *gid = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
               (uint32_t)bytes[3] << 24;
    }
    return true;
}

bool cells_decode(const Document *document, const cJSON *layer, const cJSON *chunk, uint32_t count,
                  IdList *gids) {
    const cJSON *data = json_member(chunk, "data");
    const char *encoding = member_text(layer, "encoding");
    gids->count = 0;
    if (cJSON_IsArray(data)) {
        from_array(document, data, gids);
    } else if (!cJSON_IsString(data)) {
        return document_fail(document, chunk, "the layer has no data");
    } else if (strcmp(encoding, "base64") == 0) {
        from_base64(document, layer, data, count, gids);
    } else if (strcmp(encoding, "csv") == 0 || encoding[0] == '\0') {
        from_csv(document, data, gids);
    } else {
        return document_fail(document, layer, "unknown encoding \"%.20s\"", encoding);
    }
    return !document->fault->failed &&
           (gids->count == count ||
            document_fail(document, data, "the layer's data holds %u tiles, but its size needs %u",
                          gids->count, count));
}
