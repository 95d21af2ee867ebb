/* A blocking HTTP client for requests on this machine whose answer is just a status. */
#pragma once

#include "server/net/address.h"

/* True if the status is 200. `json` is the body of a POST, or NULL for a GET. Gives up after a few
 * seconds. */
bool probe(const Address *address, const char *path, const char *json, RailError *error);
