#include "server/net/http_body.h"

enum { LONGEST_LINE = 1024 };

static const HttpFault too_large = {413, "the request is over the limit of 16 MiB"};
static const HttpFault malformed = {400, "the body's chunks are malformed"};

HttpBody http_body_start(const HttpHead *head) {
    HttpBody body = {.chunked = head->chunked, .remaining = head->content_length};
    body.part = body.chunked ? BODY_SIZE_LINE : body.remaining > 0 ? BODY_DATA : BODY_DONE;
    if (body.remaining > MESSAGE_BYTES_LIMIT) body.fault = too_large;
    return body;
}

static size_t read_data(HttpBody *body, const char *bytes, size_t length) {
    size_t used = length < body->remaining ? length : (size_t)body->remaining;
    buffer_append(&body->bytes, bytes, used);
    body->remaining -= used;
    if (body->remaining == 0) body->part = body->chunked ? BODY_DATA_END : BODY_DONE;
    return used;
}

static void read_size(HttpBody *body, const char *line, size_t length) {
    size_t digits = 0;
    for (; digits < length && http_hex_digit(line[digits]) >= 0; digits++) {
        body->remaining = body->remaining * 16 + (uint64_t)http_hex_digit(line[digits]);
        if (body->remaining > MESSAGE_BYTES_LIMIT - body->bytes.length) {
            body->fault = too_large;
            return;
        }
    }
    if (digits == 0 || (digits < length && line[digits] != ';')) body->fault = malformed;
    body->part = body->remaining > 0 ? BODY_DATA : BODY_TRAILER;
}

/* Every part but the data is one line, which must end in CRLF. */
static size_t read_line(HttpBody *body, const char *bytes, size_t available) {
    const char *end = memchr(bytes, '\n', available < LONGEST_LINE ? available : LONGEST_LINE);
    if (end == NULL && available < LONGEST_LINE) return 0;
    if (end == NULL || end == bytes || memchr(bytes, '\r', (size_t)(end - bytes)) != end - 1) {
        body->fault = malformed;
        return 0;
    }
    size_t length = (size_t)(end - 1 - bytes);
    if (body->part == BODY_SIZE_LINE) {
        read_size(body, bytes, length);
    } else if (body->part == BODY_DATA_END) {
        if (length > 0) body->fault = malformed;
        body->part = BODY_SIZE_LINE;
    } else {
        if (length == 0) body->part = BODY_DONE;
        if ((body->trailer_bytes += length) > HTTP_HEAD_BYTES_LIMIT) body->fault = malformed;
    }
    return length + 2;
}

size_t http_body_read(HttpBody *body, const char *bytes, size_t length) {
    size_t used = 0;
    while (used < length && body->part != BODY_DONE && body->fault.status == 0) {
        size_t step = body->part == BODY_DATA ? read_data(body, bytes + used, length - used)
                                              : read_line(body, bytes + used, length - used);
        if (step == 0) break;
        used += step;
    }
    return used;
}
