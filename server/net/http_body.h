/* Reads a request's body as it arrives, whether it has a Content-Length or comes in chunks. */
#pragma once

#include "core/base/buffer.h"
#include "server/net/http_head.h"

typedef enum { BODY_SIZE_LINE, BODY_DATA, BODY_DATA_END, BODY_TRAILER, BODY_DONE } BodyPart;

typedef struct {
    Buffer bytes; /* the caller frees them */
    BodyPart part;
    HttpFault fault;
    bool chunked;
    uint64_t remaining; /* of the data that is being read */
    size_t trailer_bytes;
} HttpBody;

HttpBody http_body_start(const HttpHead *head);

/* Returns how many of the bytes it used. Stops at BODY_DONE or a fault. */
size_t http_body_read(HttpBody *body, const char *bytes, size_t length);
