#include "server/gate.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <uv.h>

#include "server/log.h"
#include "server/timing.h"

static bool allows_every_origin(const Options *options) {
    ARRAY_EACH (char *, origin, &options->allowed_origins) {
        if (strcmp(*origin, "*") == 0) return true;
    }
    return false;
}

static void warn_of_doubtful_secret(const Secret *secret, const char *path) {
    static const char *const marks[] = {"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"};
    if (secret->length < SAFE_SECRET_BYTES) {
        log_warn("the secret in %s is under %d bytes, so a player could guess it from a token",
                 path, SAFE_SECRET_BYTES);
    }
    if (isspace(secret->bytes[secret->length - 1])) {
        log_warn("%s has white space before its final newline, which is part of the secret", path);
    }
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        size_t length = strlen(marks[i]);
        if (secret->length < length || memcmp(secret->bytes, marks[i], length) != 0) continue;
        log_warn("%s starts with a byte order mark, and the secret is the file's bytes, mark and "
                 "all; if tokens are refused, save it as plain ASCII",
                 path);
    }
}

bool gate_init(Gate *gate, const Options *options, bool on_loopback, RailError *error) {
    gate->own_secret = options->secret_file == NULL && !on_loopback;
    gate->needs_token = options->secret_file != NULL || gate->own_secret;
    if (!gate->needs_token && allows_every_origin(options)) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "",
                         "--allow-origin * needs --secret-file, or every web page is an admin");
    }
    if (options->secret_file == NULL) return true;
    if (!secret_read(&gate->secret, options->secret_file, error)) return false;
    warn_of_doubtful_secret(&gate->secret, options->secret_file);
    return true;
}

/* In hexadecimal, so that it can be pasted into a backend's settings. */
static void make_secret(Secret *secret) {
    unsigned char random[SAFE_SECRET_BYTES];
    if (uv_random(NULL, NULL, random, sizeof random, 0, NULL) != 0) abort();
    for (size_t i = 0; i < sizeof random; i++) {
        snprintf((char *)secret->bytes + 2 * i, 3, "%02x", random[i]);
    }
    secret->length = 2 * sizeof random;
}

/* Writes `draft` and renames it, so that a crash never leaves half a secret. */
static bool write_secret(const Secret *secret, const char *draft, const char *path) {
    unlink(draft);
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) return false;
    bool written =
        dprintf(file, "%.*s\n", (int)secret->length, secret->bytes) > 0 && fsync(file) == 0;
    return close(file) == 0 && written && rename(draft, path) == 0;
}

static bool keep_new_secret(Secret *secret, const char *path, RailError *error) {
    Buffer draft = {0};
    buffer_printf(&draft, "%s.new", path);
    make_secret(secret);
    bool kept =
        write_secret(secret, draft.bytes, path) ||
        rail_fail(error, RAIL_UNAVAILABLE, "", "cannot write %s: %s", path, strerror(errno));
    buffer_free(&draft);
    return kept;
}

bool gate_settle_secret(Gate *gate, const char *folder, RailError *error) {
    if (!gate->own_secret) return true;
    if (folder == NULL) {
        make_secret(&gate->secret);
        return true;
    }
    Buffer path = {0};
    buffer_printf(&path, "%s/secret", folder);
    bool is_new = access(path.bytes, F_OK) != 0 && errno == ENOENT;
    bool settled = is_new ? keep_new_secret(&gate->secret, path.bytes, error)
                          : secret_read(&gate->secret, path.bytes, error);
    buffer_free(&path);
    return settled;
}

void gate_first_token(const Gate *gate, Buffer *token) {
    Claims claims = {.player = "admin", .role = ROLE_ADMIN};
    claims.expires = (double)((int64_t)seconds_since_1970() + FIRST_TOKEN_MINUTES * 60);
    token_sign(&gate->secret, &claims, token);
}
