#include "clients/sbctl/files.h"

#include <errno.h>
#include <stdio.h>

#include "clients/sbctl/report.h"
#include "protocol/script/decode.h"

enum { READ_BYTES = 1 << 16 };

const char *file_label(const char *path) {
    return strcmp(path, "-") == 0 ? "stdin" : path;
}

bool file_read(const char *path, size_t max_bytes, Buffer *bytes) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (file == NULL) return report_failure("cannot read %s: %s", path, strerror(errno));
    for (size_t got = READ_BYTES; got == READ_BYTES && bytes->length <= max_bytes;) {
        got = fread(buffer_room(bytes, READ_BYTES), 1, READ_BYTES, file);
        bytes->length += got;
    }
    int fault = ferror(file) ? errno : 0;
    if (file != stdin) fclose(file);
    *buffer_room(bytes, 1) = '\0';
    if (fault) return report_failure("cannot read %s: %s", file_label(path), strerror(fault));
    return bytes->length <= max_bytes ||
           report_failure("%s is larger than %zu bytes", file_label(path), max_bytes);
}

bool file_read_text(const char *path, size_t max_bytes, Buffer *text) {
    if (!file_read(path, max_bytes, text)) return false;
    uint32_t line;
    RailError error;
    if (decode_text(text, &line, &error)) return true;
    report_at(file_label(path), line, "%s", error.message);
    return false;
}
