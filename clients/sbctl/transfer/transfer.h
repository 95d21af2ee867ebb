/* Carrying a whole world to or from a server, a piece at a time. Failures are reported here. */
#pragma once

#include "clients/sbctl/connection/connection.h"
#include "core/base/limits.h"

/* Which state of a world a copy is. */
typedef struct {
    double tick;
    char hash[MAX_ID_BYTES + 1];
} Stamp;

/* Fills `image`, which must be empty, with the connection's world. */
bool download_world(Connection *connection, Buffer *image, Stamp *stamp);
/* `ticket` is a move's, or NULL. */
bool upload_world(Connection *connection, const Buffer *image, bool replace, const char *ticket,
                  Stamp *stamp);

/* Like connection_open, but first creates the endpoint's world if the server has none such. */
Connection *open_or_create_world(const Endpoint *endpoint, bool *created);
/* Takes that back. */
void remove_created_world(Connection *connection, const Endpoint *endpoint);

/* Calls a method whose parameters are all strings: name, value, ..., NULL. A NULL value is left
 * out. Otherwise it is connection_call. */
cJSON *call_with_strings(Connection *connection, const char *method, ...) __attribute__((sentinel));
