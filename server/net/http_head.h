/* A strict parser for the head of an HTTP/1.x request (RFC 9112). It refuses whatever a proxy in
 * front might read in another way. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "server/limits.h"

typedef enum {
    HEADER_HOST,
    HEADER_ORIGIN,
    HEADER_AUTHORIZATION,
    HEADER_CONTENT_TYPE,
    HEADER_CONTENT_LENGTH,
    HEADER_TRANSFER_ENCODING,
    HEADER_EXPECT,
    HEADER_UPGRADE,
    HEADER_WEBSOCKET_KEY,
    HEADER_WEBSOCKET_VERSION,
    HEADER_COUNT,
} HeaderName;

typedef struct {
    const char *method, *path, *query; /* the query has no "?", and may be empty */
    const char *headers[HEADER_COUNT]; /* trimmed; NULL if absent */
    bool keep_alive, wants_upgrade, wants_continue, chunked;
    uint64_t content_length;
    char text[HTTP_HEAD_BYTES_LIMIT + 1]; /* what the pointers point into */
} HttpHead;

/* Why a request cannot be served. A status of 0 means that it can. */
typedef struct {
    int status;
    const char *message;
} HttpFault;

/* The length of the head, blank line included, or 0 if it is not all there. The first `searched`
 * bytes are known not to hold all of it. */
size_t http_head_length(const char *bytes, size_t length, size_t searched);

/* `length` comes from http_head_length. */
HttpFault http_head_parse(HttpHead *head, const char *bytes, size_t length);

/* Whether a comma-separated header, which may be NULL, lists `word` in any letter case. */
bool http_lists(const char *header, const char *word);

typedef enum { QUERY_ABSENT, QUERY_FOUND, QUERY_MALFORMED } QueryResult;

/* Decodes the parameter `name` into `value`. It is malformed if it is empty, repeated, badly
 * escaped, too long for `size`, or holds a control character. */
QueryResult http_query_value(const char *query, const char *name, char *value, size_t size);

/* The value of a hexadecimal digit, or -1. */
int http_hex_digit(char c);
