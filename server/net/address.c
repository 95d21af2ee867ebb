#include "server/net/address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOOPBACK_NETWORK = 127 };

static bool is_port(const char *text) {
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && text[digits] == '\0' && strtoul(text, NULL, 10) <= UINT16_MAX;
}

static bool split_host(const char *text, char host[NI_MAXHOST], const char **port) {
    const char *colon = strrchr(text, ':');
    if (colon == NULL || colon == text || colon - text >= NI_MAXHOST) return false;
    int length = (int)(colon - text), bracket = text[0] == '[' && colon[-1] == ']';
    snprintf(host, NI_MAXHOST, "%.*s", length - 2 * bracket, text + bracket);
    *port = colon + 1;
    return is_port(*port) && (bracket || strchr(host, ':') == NULL);
}

/* A name such as localhost may have both kinds of address. Most clients try IPv4. */
static const struct addrinfo *prefer_ipv4(const struct addrinfo *found) {
    for (const struct addrinfo *each = found; each != NULL; each = each->ai_next) {
        if (each->ai_family == AF_INET) return each;
    }
    return found;
}

bool address_resolve(Address *address, const char *text, RailError *error) {
    char host[NI_MAXHOST];
    const char *port = NULL;
    if (!split_host(text, host, &port)) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "",
                         "\"%s\" is not HOST:PORT, such as 127.0.0.1:7878 or [::1]:7878", text);
    }
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found = NULL;
    int failure = getaddrinfo(host, port, &hints, &found);
    if (failure != 0) {
        return rail_fail(error, RAIL_NOT_FOUND, "", "cannot resolve \"%s\": %s", host,
                         gai_strerror(failure));
    }
    const struct addrinfo *chosen = prefer_ipv4(found);
    memset(address, 0, sizeof *address);
    memcpy(address, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

AddressText address_text(const Address *address) {
    AddressText out;
    char host[INET6_ADDRSTRLEN];
    if (address->any.sa_family == AF_INET6) {
        inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof host);
        snprintf(out.text, sizeof out.text, "[%s]:%u", host, ntohs(address->v6.sin6_port));
    } else {
        inet_ntop(AF_INET, &address->v4.sin_addr, host, sizeof host);
        snprintf(out.text, sizeof out.text, "%s:%u", host, ntohs(address->v4.sin_port));
    }
    return out;
}

socklen_t address_size(const Address *address) {
    return address->any.sa_family == AF_INET6 ? sizeof address->v6 : sizeof address->v4;
}

bool address_is_loopback(const Address *address) {
    if (address->any.sa_family == AF_INET) {
        return ntohl(address->v4.sin_addr.s_addr) >> 24 == LOOPBACK_NETWORK;
    }
    const struct in6_addr *host = &address->v6.sin6_addr;
    return IN6_IS_ADDR_LOOPBACK(host) ||
           (IN6_IS_ADDR_V4MAPPED(host) && host->s6_addr[12] == LOOPBACK_NETWORK);
}

Address address_from_here(const Address *address) {
    Address here = *address;
    if (here.any.sa_family == AF_INET6) {
        if (IN6_IS_ADDR_UNSPECIFIED(&here.v6.sin6_addr)) here.v6.sin6_addr = in6addr_loopback;
    } else if (here.v4.sin_addr.s_addr == htonl(INADDR_ANY)) {
        here.v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    }
    return here;
}
