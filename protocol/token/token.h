/* Access tokens: JSON Web Tokens signed with HS256, and with nothing else. */
#pragma once

#include "core/base/buffer.h"
#include "core/base/limits.h"
#include "protocol/access.h"
#include "protocol/token/secret.h"

enum { MAX_TOKEN_BYTES = 8192 };

typedef struct {
    char player[MAX_ID_BYTES + 1]; /* `sub` */
    char team[MAX_ID_BYTES + 1];   /* empty for none */
    char world[MAX_ID_BYTES + 1];  /* empty for every world */
    Role role;
    MethodList methods;
    double expires; /* `exp`: seconds since 1970 */
} Claims;

/* False if `name` is not "viewer", "player" or "admin". */
bool token_role_named(const char *name, Role *role);

/* Refuses with RAIL_FORBIDDEN if the token is confined to another world. */
bool claims_allow_world(const Claims *claims, const char *world, RailError *error);

/* Appends the token, and leaves a NUL after it, outside the buffer's length. */
void token_sign(const Secret *secret, const Claims *claims, Buffer *token);

/* `now` is seconds since 1970. Refuses with RAIL_UNAUTHORIZED, never quoting the token. */
bool token_verify(const Secret *secret, const char *token, double now, Claims *claims,
                  RailError *error);
