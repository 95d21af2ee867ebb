#include "server/net/origin.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <strings.h>

#include "core/base/memory.h"
#include "server/net/address.h"

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

/* The length of the name or address that starts HOST[:PORT], or 0 if the text is not that. */
static size_t name_length(const char *host) {
    size_t length = strspn(host, LETTERS_AND_DIGITS "-._");
    if (host[0] == '[') {
        length = 1 + strspn(host + 1, "0123456789abcdefABCDEF:.");
        if (host[length++] != ']') return 0;
    }
    const char *rest = host + length;
    if (*rest == ':' && isdigit((unsigned char)rest[1])) rest += 1 + strspn(rest + 1, "0123456789");
    return *rest == '\0' ? length : 0;
}

static bool ends_with(const char *text, const char *ending) {
    size_t length = strlen(text), tail = strlen(ending);
    return length >= tail && strcasecmp(text + length - tail, ending) == 0;
}

bool host_is_loopback(const char *host) {
    char name[256];
    int length = (int)name_length(host), bracket = host[0] == '[';
    if (length == 0 || length >= (int)sizeof name) return false;
    snprintf(name, sizeof name, "%.*s", length - 2 * bracket, host + bracket);

    Address address = {.any.sa_family = bracket ? AF_INET6 : AF_INET};
    void *bytes = bracket ? (void *)&address.v6.sin6_addr : (void *)&address.v4.sin_addr;
    if (inet_pton(address.any.sa_family, name, bytes) == 1) return address_is_loopback(&address);
    /* RFC 6761 keeps every name under "localhost" for loopback. */
    return strcasecmp(name, "localhost") == 0 || ends_with(name, ".localhost");
}

/* What follows "SCHEME://", or NULL if the text is not an origin. */
static const char *host_of(const char *origin) {
    size_t scheme = strspn(origin, LETTERS_AND_DIGITS "+-.");
    if (scheme == 0 || strncmp(origin + scheme, "://", 3) != 0) return NULL;
    return name_length(origin + scheme + 3) > 0 ? origin + scheme + 3 : NULL;
}

static void drop_default_port(char *origin, const char *scheme, const char *port) {
    if (strncmp(origin, scheme, strlen(scheme)) == 0 && ends_with(origin, port)) {
        origin[strlen(origin) - strlen(port)] = '\0';
    }
}

char *origin_normalize(const char *text, size_t length) {
    if (length > 0 && text[length - 1] == '/') length--;
    char *origin = memory_new(length + 1, 1);
    for (size_t i = 0; i < length; i++) origin[i] = (char)tolower((unsigned char)text[i]);
    if (host_of(origin) == NULL && strcmp(origin, "*") != 0) {
        free(origin);
        return NULL;
    }
    drop_default_port(origin, "http:", ":80");
    drop_default_port(origin, "https:", ":443");
    return origin;
}

bool origin_is_welcome(const char *origin, const char *host, const TextList *allowed) {
    ARRAY_EACH (char *, listed, allowed) {
        if (strcmp(*listed, "*") == 0 || strcasecmp(*listed, origin) == 0) return true;
    }
    const char *page = host_of(origin);
    if (page == NULL) return false;
    /* The scheme is not compared, because a proxy in front may be the one that speaks TLS. */
    return host_is_loopback(page) || (host != NULL && strcasecmp(page, host) == 0);
}
