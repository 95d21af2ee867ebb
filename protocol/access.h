/* Who makes a request, and what they may do. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Each may do all that the ones before it may. A guest has shown no valid token. */
typedef enum { ROLE_GUEST, ROLE_VIEWER, ROLE_PLAYER, ROLE_ADMIN } Role;

/* What one owner may have in a world. 0 means no limit. Admins are not held to it. */
typedef struct {
    double track_length;
    uint32_t tracks, stops, signals, trains;
    uint64_t bytes; /* as protocol/ledger.c counts them */
} Quota;

enum { MAX_METHODS = 128 };

/* A token's claim `methods`: the only ones that change anything which it may call. */
typedef struct {
    bool claimed; /* else it may call all that its role allows */
    uint8_t count;
    uint8_t indexes[MAX_METHODS]; /* in the method table */
} MethodList;

typedef struct {
    Role role;
    /* Each is NULL, or passes is_valid_id. A player needs one of them. What a caller makes belongs
     * to its team, else to itself; what an admin with neither makes has no owner. */
    const char *player, *team;
    Quota quota;
    const MethodList *methods; /* may be NULL */
} Caller;

static inline const char *caller_owner(const Caller *caller) {
    return caller->team ? caller->team : caller->player;
}

static inline const char *role_name(Role role) {
    static const char *const names[] = {"guest", "viewer", "player", "admin"};
    return names[role];
}
