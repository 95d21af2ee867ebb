#include "clients/sbctl/connection/address.h"

#include <stdio.h>
#include <strings.h>

#include "core/base/array.h"

typedef struct {
    const char *prefix, *port;
    bool secure, websocket;
} Scheme;

static const Scheme schemes[] = {
    {"tcp://", "7878", false, false},
    {"tls://", "7878", true, false},
    {"ws://", "80", false, true},
    {"wss://", "443", true, true},
};

static bool copy_part(char *part, size_t size, const char *text, size_t length) {
    return (size_t)snprintf(part, size, "%.*s", (int)length, text) < size;
}

static const char *parse_authority(Address *address, const char *default_port) {
    const char *host = address->authority;
    bool bracketed = *host == '[';
    host += bracketed;
    size_t length = strcspn(host, bracketed ? "]" : ":");
    if (length == 0 || (bracketed && host[length] != ']') ||
        !copy_part(address->host, sizeof address->host, host, length)) {
        return "it needs a host, such as 127.0.0.1 or [::1]";
    }
    const char *rest = host + length + bracketed;
    const char *port = *rest == ':' ? rest + 1 : *rest ? "" : default_port;
    size_t digits = strspn(port, "0123456789");
    long number = strtol(port, NULL, 10);
    bool valid = port[digits] == '\0' && number >= 1 && number <= UINT16_MAX &&
                 copy_part(address->port, sizeof address->port, port, digits);
    return valid ? NULL : "its port must be a number from 1 to 65535";
}

/* A path that ends in a slash is where the server is, behind a proxy, and its socket is below. */
static bool copy_path(Address *address, const char *rest) {
    int path = (int)strcspn(rest, "?#"), query = (int)strcspn(rest + path, "#");
    const char *ending = path == 0 ? "/ws" : rest[path - 1] == '/' ? "ws" : "";
    return (size_t)snprintf(address->path, sizeof address->path, "%.*s%s%.*s", path, rest, ending,
                            query, rest + path) < sizeof address->path;
}

const char *address_parse(const char *url, Address *address) {
    for (const char *c = url; *c; c++) {
        if (*c <= ' ' || *c > '~') return "it must be ASCII, with no spaces";
    }
    const Scheme *scheme = strstr(url, "://") ? NULL : schemes;
    for (size_t i = 0; i < COUNT_OF(schemes) && scheme == NULL; i++) {
        size_t length = strlen(schemes[i].prefix);
        if (strncasecmp(url, schemes[i].prefix, length) != 0) continue;
        scheme = &schemes[i];
        url += length;
    }
    if (scheme == NULL) return "it must start with tcp://, tls://, ws:// or wss://";
    *address = (Address){.secure = scheme->secure, .websocket = scheme->websocket};
    size_t length = strcspn(url, "/?#");
    const char *rest = url + length;
    if (!scheme->websocket && *rest != '\0' && strcmp(rest, "/") != 0) {
        return "only ws:// and wss:// take a path";
    }
    if (!copy_part(address->authority, sizeof address->authority, url, length) ||
        !copy_path(address, rest)) {
        return "it is too long";
    }
    return parse_authority(address, scheme->port);
}

void address_spell_out(const Address *address, Buffer *url) {
    const Scheme *scheme = schemes;
    while (scheme->secure != address->secure || scheme->websocket != address->websocket) scheme++;
    buffer_printf(url, "%s%s", scheme->prefix, address->authority);
    const char *bracket = strchr(address->authority, ']');
    if (address->websocket) {
        buffer_printf(url, "%s", address->path);
    } else if (strchr(bracket ? bracket : address->authority, ':') == NULL) {
        buffer_printf(url, ":%s", address->port);
    }
}
