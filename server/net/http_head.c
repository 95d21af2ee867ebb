#include "server/net/http_head.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"

static const char *const header_names[HEADER_COUNT] = {
    [HEADER_HOST] = "Host",
    [HEADER_ORIGIN] = "Origin",
    [HEADER_AUTHORIZATION] = "Authorization",
    [HEADER_CONTENT_TYPE] = "Content-Type",
    [HEADER_CONTENT_LENGTH] = "Content-Length",
    [HEADER_TRANSFER_ENCODING] = "Transfer-Encoding",
    [HEADER_EXPECT] = "Expect",
    [HEADER_UPGRADE] = "Upgrade",
    [HEADER_WEBSOCKET_KEY] = "Sec-WebSocket-Key",
    [HEADER_WEBSOCKET_VERSION] = "Sec-WebSocket-Version",
};

static const HttpFault no_fault = {0, NULL};

static HttpFault bad_request(const char *message) {
    return (HttpFault){400, message};
}

size_t http_head_length(const char *bytes, size_t length, size_t searched) {
    for (size_t i = searched; i < length; i++) {
        if (bytes[i] != '\n' || i == 0) continue;
        if (bytes[i - 1] == '\n' || (i > 1 && bytes[i - 1] == '\r' && bytes[i - 2] == '\n')) {
            return i + 1;
        }
    }
    return 0;
}

bool http_lists(const char *header, const char *word) {
    while (header != NULL && *(header += strspn(header, "," BLANKS)) != '\0') {
        size_t length = strcspn(header, "," BLANKS);
        if (length == strlen(word) && strncasecmp(header, word, length) == 0) return true;
        header += length;
    }
    return false;
}

static bool has_stray_control(const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        bool ends_line = bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] == '\n');
        if (iscntrl((unsigned char)bytes[i]) && bytes[i] != '\t' && !ends_line) return true;
    }
    return false;
}

/* Ends the text at the first `separator`, and returns what follows, or NULL if there is none. */
static char *cut(char *text, char separator) {
    char *found = text != NULL ? strchr(text, separator) : NULL;
    if (found == NULL) return NULL;
    *found = '\0';
    return found + 1;
}

static char *take_line(char **rest) {
    char *line = *rest, *next = cut(line, '\n');
    *rest = next != NULL ? next : line + strlen(line);
    cut(line, '\r');
    return line;
}

static bool is_token(const char *text) {
    for (const char *c = text; *c != '\0'; c++) {
        if (!isalnum((unsigned char)*c) && strchr("!#$%&'*+-.^_`|~", *c) == NULL) return false;
    }
    return *text != '\0';
}

/* A target may be a whole URL. Its host must then be the one in the Host header. */
static HttpFault parse_target(HttpHead *head, char *target) {
    const char *query = cut(target, '?'), *host = head->headers[HEADER_HOST];
    head->query = query != NULL ? query : "";
    head->path = target;
    if (target[0] == '/' || strcmp(target, "*") == 0) return no_fault;

    if (strncasecmp(target, "http://", 7) != 0 && strncasecmp(target, "https://", 8) != 0) {
        return bad_request("the request's target must be a path");
    }
    const char *authority = strchr(target, ':') + 3;
    size_t length = strcspn(authority, "/");
    if (host == NULL || strlen(host) != length || strncasecmp(host, authority, length) != 0) {
        return bad_request("the request's target and its Host header name different hosts");
    }
    head->path = authority[length] == '/' ? authority + length : "/";
    return no_fault;
}

static HttpFault parse_header(HttpHead *head, char *line, bool *wants_close) {
    char *value = cut(line, ':');
    if (value == NULL || !is_token(line)) return bad_request("a header is not NAME: VALUE");
    value += strspn(value, BLANKS);
    for (char *end = value + strlen(value); end > value && isblank((unsigned char)end[-1]);) {
        *--end = '\0';
    }
    if (strcasecmp(line, "Connection") == 0) {
        *wants_close |= http_lists(value, "close");
        head->wants_upgrade |= http_lists(value, "upgrade");
    }
    for (int name = 0; name < HEADER_COUNT; name++) {
        if (strcasecmp(line, header_names[name]) != 0) continue;
        if (head->headers[name] != NULL) return bad_request("a header is repeated");
        head->headers[name] = value;
    }
    return no_fault;
}

static HttpFault parse_framing(HttpHead *head, bool is_1_1) {
    const char *length = head->headers[HEADER_CONTENT_LENGTH];
    const char *encoding = head->headers[HEADER_TRANSFER_ENCODING];
    if (encoding != NULL) {
        if (length != NULL || !is_1_1) {
            return bad_request("Transfer-Encoding needs HTTP/1.1 and no Content-Length");
        }
        head->chunked = strcasecmp(encoding, "chunked") == 0;
        if (!head->chunked) return (HttpFault){501, "the only Transfer-Encoding is chunked"};
    } else if (length != NULL) {
        if (*length == '\0' || length[strspn(length, "0123456789")] != '\0') {
            return bad_request("Content-Length must be a number");
        }
        head->content_length = strtoull(length, NULL, 10); /* saturates */
    }
    const char *expect = head->headers[HEADER_EXPECT];
    if (expect != NULL && strcasecmp(expect, "100-continue") != 0) {
        return (HttpFault){417, "the only Expect is 100-continue"};
    }
    head->wants_continue = expect != NULL && is_1_1;
    return no_fault;
}

HttpFault http_head_parse(HttpHead *head, const char *bytes, size_t length) {
    memset(head, 0, offsetof(HttpHead, text));
    if (length > HTTP_HEAD_BYTES_LIMIT) {
        return (HttpFault){431, "the request's head is over the limit of 16 KiB"};
    }
    memcpy(head->text, bytes, length);
    head->text[length] = '\0';
    if (has_stray_control(head->text, length)) {
        return bad_request("the request's head has a control character");
    }

    char *rest = head->text, *method = take_line(&rest);
    char *target = cut(method, ' '), *version = cut(target, ' ');
    if (version == NULL || !is_token(method) || strncmp(version, "HTTP/", 5) != 0) {
        return bad_request("the first line is not METHOD TARGET HTTP/1.1");
    }
    head->method = method;
    bool is_1_1 = strcmp(version, "HTTP/1.1") == 0, wants_close = false;
    if (!is_1_1 && strcmp(version, "HTTP/1.0") != 0) {
        return (HttpFault){505, "this server speaks HTTP/1.0 and HTTP/1.1"};
    }
    for (char *line; *(line = take_line(&rest)) != '\0';) {
        HttpFault fault = parse_header(head, line, &wants_close);
        if (fault.status != 0) return fault;
    }
    if (is_1_1 && head->headers[HEADER_HOST] == NULL) return bad_request("Host is missing");
    head->keep_alive = is_1_1 && !wants_close;
    head->wants_upgrade &= is_1_1;
    HttpFault fault = parse_target(head, target);
    return fault.status != 0 ? fault : parse_framing(head, is_1_1);
}

/* Queries */

int http_hex_digit(char c) {
    if (!isxdigit((unsigned char)c)) return -1;
    return c <= '9' ? c - '0' : tolower((unsigned char)c) - 'a' + 10;
}

static bool decode_value(const char *text, char *value, size_t size) {
    size_t length = 0;
    for (; *text != '\0' && *text != '&'; text++) {
        int byte = *text == '+' ? ' ' : (unsigned char)*text;
        if (byte == '%') {
            if (http_hex_digit(text[1]) < 0 || http_hex_digit(text[2]) < 0) return false;
            byte = http_hex_digit(text[1]) * 16 + http_hex_digit(text[2]);
            text += 2;
        }
        if (iscntrl(byte) || length + 1 >= size) return false;
        value[length++] = (char)byte;
    }
    value[length] = '\0';
    return length > 0;
}

QueryResult http_query_value(const char *query, const char *name, char *value, size_t size) {
    QueryResult result = QUERY_ABSENT;
    size_t length = strlen(name);
    for (; *(query += strspn(query, "&")) != '\0'; query += strcspn(query, "&")) {
        if (strcspn(query, "=&") != length || strncmp(query, name, length) != 0) continue;
        if (result == QUERY_FOUND || query[length] != '=' ||
            !decode_value(query + length + 1, value, size)) {
            return QUERY_MALFORMED;
        }
        result = QUERY_FOUND;
    }
    return result;
}
