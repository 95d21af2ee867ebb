/* The input is what a client sends: an HTTP head, and then a body. */
#include <assert.h>

#include "server/net/http_body.h"
#include "server/net/origin.h"
#include "server/net/sniff.h"

static void check_names(const HttpHead *head) {
    char world[65];
    if (http_query_value(head->query, "world", world, sizeof world) == QUERY_FOUND) {
        assert(world[0] != '\0' && strpbrk(world, "\r\n") == NULL);
    }
    /* Origin is echoed in the response. */
    const char *host = head->headers[HEADER_HOST], *origin = head->headers[HEADER_ORIGIN];
    if (origin != NULL) {
        assert(strpbrk(origin, "\r\n") == NULL);
        origin_is_welcome(origin, host, &(TextList){0});
    }
    if (host != NULL) host_is_loopback(host);
}

/* A body must read the same whole as a byte at a time. */
static void check_body(const HttpHead *head, const char *bytes, size_t length) {
    HttpBody whole = http_body_start(head), slow = http_body_start(head);
    size_t whole_used = http_body_read(&whole, bytes, length), slow_used = 0;
    for (size_t arrived = 1; arrived <= length; arrived++) {
        slow_used += http_body_read(&slow, bytes + slow_used, arrived - slow_used);
    }
    assert(whole_used == slow_used && whole.part == slow.part);
    assert(whole.fault.status == slow.fault.status && whole.bytes.length == slow.bytes.length);
    buffer_free(&whole.bytes);
    buffer_free(&slow.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *bytes = (const char *)data;
    Sniffed sniffed = sniff(bytes, size);
    assert(sniffed != SNIFF_NEED_MORE || size < 32);
    size_t length = http_head_length(bytes, size, 0);
    HttpHead head;
    if (length == 0 || http_head_parse(&head, bytes, length).status != 0) return 0;
    check_names(&head);
    check_body(&head, bytes + length, size - length);
    return 0;
}
