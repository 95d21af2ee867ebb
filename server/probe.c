#include "server/probe.h"

#include <errno.h>
#include <sys/time.h>
#include <unistd.h>

#include "core/base/buffer.h"

enum { PATIENCE_SECONDS = 2 };

static void write_request(Buffer *request, const char *path, const char *json) {
    buffer_printf(request, "%s %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n",
                  json != NULL ? "POST" : "GET", path);
    if (json != NULL) {
        buffer_printf(request, "Content-Type: application/json\r\nContent-Length: %zu\r\n",
                      strlen(json));
    }
    buffer_printf(request, "\r\n%s", json != NULL ? json : "");
}

/* Reads the start of the response into `response`. False, with errno set, if that fails. */
static bool exchange(int link, const Address *address, const Buffer *request, char *response,
                     size_t length) {
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    return setsockopt(link, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0 &&
           setsockopt(link, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
           connect(link, &address->any, address_size(address)) == 0 &&
           send(link, request->bytes, request->length, MSG_NOSIGNAL) >= 0 &&
           recv(link, response, length, MSG_WAITALL) >= 0;
}

bool probe(const Address *address, const char *path, const char *json, RailError *error) {
    Buffer request = {0};
    write_request(&request, path, json);
    char response[512] = {0};
    int link = socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool answered = link >= 0 && exchange(link, address, &request, response, sizeof response - 1);
    int cause = errno == EAGAIN || errno == EINPROGRESS ? ETIMEDOUT : errno;
    if (link >= 0) close(link);
    buffer_free(&request);

    AddressText where = address_text(address);
    if (!answered) {
        return rail_fail(error, RAIL_UNAVAILABLE, "", "no answer from %s: %s", where.text,
                         strerror(cause));
    }
    if (strncmp(response, "HTTP/1.", 7) == 0 && strncmp(response + 8, " 200", 4) == 0) return true;
    return rail_fail(error, RAIL_UNAVAILABLE, "", "%s answered %s with \"%.*s\"", where.text, path,
                     (int)strcspn(response, "\r\n"), response);
}
