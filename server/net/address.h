/* Socket addresses, as people write them. */
#pragma once

#include <netinet/in.h>

#include "core/base/error.h"

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} Address;

typedef struct {
    char text[INET6_ADDRSTRLEN + sizeof "[]:65535"];
} AddressText;

/* Reads HOST:PORT, where HOST is a name, an IPv4 address or an IPv6 address in brackets. */
bool address_resolve(Address *address, const char *text, RailError *error);
AddressText address_text(const Address *address);
socklen_t address_size(const Address *address);
bool address_is_loopback(const Address *address);
/* Where a client on this machine finds a listener: loopback in place of a wildcard. */
Address address_from_here(const Address *address);
