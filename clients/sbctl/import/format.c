#include "clients/sbctl/import/format.h"

#include <ctype.h>
#include <stdbool.h>
#include <strings.h>

#include "core/base/array.h"
#include "core/base/buffer.h"

typedef struct {
    const char *mark;
    Format format;
    const char *problem;
} Sign;

#define UNKNOWN "not an OpenStreetMap file, a Tiled map or an MSTS world file"
#define TILESET "a Tiled tileset: import a map that uses it"
#define TO_TEXT "convert it to text first, for example with Route Riter or ffeditc_unicode"

static const Sign STARTS[] = {
    {"SIMISA@F", FORMAT_NONE, "a compressed MSTS file (SIMISA@F): " TO_TEXT},
    {"SIMISA@@@@@@@@@@JINX0w0b", FORMAT_NONE, "a binary MSTS world file (JINX0w0b): " TO_TEXT},
    {"SIMISA@@@@@@@@@@JINX0w0t", FORMAT_MSTS, NULL},
    {"SIMISA", FORMAT_NONE, "an MSTS file, but not a text world file (JINX0w0t)"},
    {"BZh", FORMAT_NONE, "packed with bzip2: unpack it with bunzip2 first"},
    {"\xfd\x37zXZ", FORMAT_NONE, "packed with xz: unpack it with unxz first"},
    {"\x28\xb5\x2f\xfd", FORMAT_NONE, "packed with zstd: unpack it with unzstd first"},
    {"PK\x03\x04", FORMAT_NONE, "a zip archive: unpack it first"},
    {"version https://git-lfs", FORMAT_NONE, "a Git LFS pointer: run git lfs pull"},
};

static const Sign XML_ROOTS[] = {
    {"<osmChange", FORMAT_NONE, "an OpenStreetMap change file: apply it with osmium apply-changes"},
    {"<osm", FORMAT_OSM_XML, NULL},
    {"<map", FORMAT_TILED_XML, NULL},
    {"<tileset", FORMAT_NONE, TILESET},
    {"<html", FORMAT_NONE, "a web page: the download may have failed"},
};

static const Sign JSON_WORDS[] = {
    {"\"elements\"", FORMAT_OSM_JSON, NULL},   {"\"features\"", FORMAT_OSM_JSON, NULL},
    {"\"Feature", FORMAT_OSM_JSON, NULL},      {"\"coordinates\"", FORMAT_OSM_JSON, NULL},
    {"\"layers\"", FORMAT_TILED_JSON, NULL},   {"\"tilesets\"", FORMAT_TILED_JSON, NULL},
    {"\"infinite\"", FORMAT_TILED_JSON, NULL}, {"\"tilecount\"", FORMAT_NONE, TILESET},
};

static const Sign *sign_at(const char *text, const Sign *signs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strncasecmp(text, signs[i].mark, strlen(signs[i].mark)) == 0) return &signs[i];
    }
    return NULL;
}

static const Sign *first_sign(const char *text, const Sign *signs, size_t count) {
    for (; *text != '\0'; text++) {
        if (strncmp(text, "<!--", 4) == 0 && (text = strstr(text, "-->")) == NULL) return NULL;
        const Sign *sign = *text == signs->mark[0] ? sign_at(text, signs, count) : NULL;
        if (sign != NULL) return sign;
    }
    return NULL;
}

static Sign sign_of(const char *text) {
    while (isspace((unsigned char)*text) || *text == '\x1e') text++;
    if (*text == '\0') return (Sign){.problem = "the file is empty"};
    const Sign *sign = sign_at(text, STARTS, COUNT_OF(STARTS));
    Sign unknown = {.problem = UNKNOWN};
    if (*text == '<') {
        sign = first_sign(text, XML_ROOTS, COUNT_OF(XML_ROOTS));
        unknown.problem = "XML that is truncated, or " UNKNOWN;
    } else if (*text == '{' || *text == '[') {
        sign = first_sign(text, JSON_WORDS, COUNT_OF(JSON_WORDS));
        unknown.problem = "JSON that is truncated, or " UNKNOWN;
    }
    return sign != NULL ? *sign : unknown;
}

Format format_of(const char *head, size_t length, const char **problem) {
    if (length >= 15 && memcmp(head + 4, "\x0a\x09OSMHeader", 11) == 0) return FORMAT_OSM_PBF;
    /* Without its zeros and byte order mark, ASCII reads the same in every encoding. */
    Buffer text = {0};
    for (size_t i = 0; i < length; i++) {
        bool is_mark = text.length == 0 && strchr("\xef\xbb\xbf\xfe\xff", head[i]) != NULL;
        if (head[i] != '\0' && !is_mark) buffer_append(&text, &head[i], 1);
    }
    *buffer_room(&text, 1) = '\0';
    Sign sign = text.length == 0 && length > 4 ? (Sign){.problem = UNKNOWN} : sign_of(text.bytes);
    buffer_free(&text);
    *problem = sign.problem;
    return sign.format;
}
