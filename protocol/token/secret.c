#include "protocol/token/secret.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static size_t without_final_newline(const unsigned char *bytes, size_t length) {
    if (length == 0 || bytes[length - 1] != '\n') return length;
    return length > 1 && bytes[length - 2] == '\r' ? length - 2 : length - 1;
}

static bool fail_to_read(RailError *error, const char *path, int cause) {
    return rail_fail(error, RAIL_UNAVAILABLE, "", "cannot read the secret file %s: %s", path,
                     strerror(cause));
}

bool secret_read(Secret *secret, const char *path, RailError *error) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) return fail_to_read(error, path, errno);
    unsigned char bytes[MAX_SECRET_BYTES + sizeof "\r\n"];
    size_t length = fread(bytes, 1, sizeof bytes, file);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause != 0) return fail_to_read(error, path, cause);

    length = without_final_newline(bytes, length);
    if (length == 0) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "", "the secret file %s is empty", path);
    }
    if (length > MAX_SECRET_BYTES) {
        return rail_fail(error, RAIL_LIMIT, "", "the secret file %s is longer than %d bytes", path,
                         MAX_SECRET_BYTES);
    }
    memcpy(secret->bytes, bytes, length);
    secret->length = length;
    return true;
}
