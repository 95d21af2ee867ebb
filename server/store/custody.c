#include "server/store/custody.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

bool custody_require_here(const Custody *custody, RailError *error) {
    static const char *const phrases[] = {[CUSTODY_ARRIVING] = "is being moved here from",
                                          [CUSTODY_LEAVING] = "is being moved to",
                                          [CUSTODY_GONE] = "has moved to"};
    return custody->state == CUSTODY_HERE ||
           rail_fail(error, RAIL_UNAVAILABLE, "", "this world %s world \"%s\" at %s",
                     phrases[custody->state], custody->world, custody->url);
}

static bool require(const char *value, const char *name, RailError *error) {
    return value || rail_fail(error, RAIL_INVALID_PARAMS, name, "this stage needs %s", name);
}

static bool require_ticket(const Custody *custody, const char *ticket, RailError *error) {
    return require(ticket, "ticket", error) &&
           (strcmp(custody->ticket, ticket) == 0 ||
            rail_fail(error, RAIL_NOT_FOUND, "ticket",
                      "this world is in no move with that ticket"));
}

static bool require_other_end(const MoveOrder *order, RailError *error) {
    if (!require(order->url, "url", error) || !require(order->world, "world", error)) return false;
    for (const char *c = order->url; *c; c++) {
        if (*c > ' ' && *c <= '~') continue;
        return rail_fail(error, RAIL_INVALID_PARAMS, "url", "url must be ASCII, with no spaces");
    }
    return true;
}

static void begin(Custody *custody, CustodyState state, const char *ticket,
                  const MoveOrder *order) {
    *custody = (Custody){.state = state};
    snprintf(custody->ticket, sizeof custody->ticket, "%s", ticket);
    snprintf(custody->url, sizeof custody->url, "%s", order->url);
    snprintf(custody->world, sizeof custody->world, "%s", order->world);
}

static bool is_empty(const World *world) {
    return world_count(world, KIND_TRACK) == 0;
}

static bool expect(Custody *custody, const World *world, const MoveOrder *order, RailError *error) {
    if (!require_other_end(order, error)) return false;
    if (custody->state == CUSTODY_ARRIVING && strcmp(custody->url, order->url) == 0 &&
        strcmp(custody->world, order->world) == 0) {
        return true;
    }
    if (custody->state != CUSTODY_GONE && !custody_require_here(custody, error)) return false;
    if (custody->state == CUSTODY_HERE && !is_empty(world)) {
        return rail_fail(error, RAIL_ALREADY_EXISTS, "", "the world at the target is not empty");
    }
    uint64_t random[2];
    char ticket[MAX_ID_BYTES + 1];
    if (getentropy(random, sizeof random) != 0) {
        return rail_fail(error, RAIL_UNAVAILABLE, "", "the system gives no random numbers");
    }
    snprintf(ticket, sizeof ticket, "%016" PRIx64 "%016" PRIx64, random[0], random[1]);
    begin(custody, CUSTODY_ARRIVING, ticket, order);
    return true;
}

static bool freeze(Custody *custody, const MoveOrder *order, RailError *error) {
    if (!require(order->ticket, "ticket", error) || !require_other_end(order, error)) return false;
    if (custody->state != CUSTODY_LEAVING && !custody_require_here(custody, error)) return false;
    begin(custody, CUSTODY_LEAVING, order->ticket, order);
    return true;
}

static bool out_of_turn(RailError *error) {
    return rail_fail(error, RAIL_UNAVAILABLE, "stage", "the move is not ready for that stage");
}

/* The hash shows that the copy is of the world as it is now, and not from before a cancel. */
static bool leave(Custody *custody, World *world, const MoveOrder *order, RailError *error) {
    if (!require_ticket(custody, order->ticket, error)) return false;
    if (custody->state == CUSTODY_GONE) return true;
    if (custody->state != CUSTODY_LEAVING) return out_of_turn(error);
    if (!require(order->hash, "hash", error)) return false;
    char hash[HASH_TEXT_BYTES];
    format_world_hash(world, hash);
    if (strcmp(hash, order->hash) != 0) {
        return rail_fail(error, RAIL_UNAVAILABLE, "hash", "the world has changed since that copy");
    }
    custody->state = CUSTODY_GONE;
    return true;
}

static bool arrive(Custody *custody, const MoveOrder *order, RailError *error) {
    if (!require_ticket(custody, order->ticket, error)) return false;
    if (!custody->received) return out_of_turn(error);
    custody->state = CUSTODY_HERE;
    return true;
}

static bool cancel(Custody *custody, RailError *error) {
    if (custody->state == CUSTODY_GONE) return custody_require_here(custody, error);
    if (custody->state != CUSTODY_HERE) *custody = (Custody){0};
    return true;
}

bool custody_advance(Custody *custody, World *world, const MoveOrder *order, bool *clear,
                     RailError *error) {
    *clear = (order->stage == MOVE_EXPECT && custody->state == CUSTODY_GONE) ||
             (order->stage == MOVE_CANCEL && custody->state == CUSTODY_ARRIVING);
    switch (order->stage) {
    case MOVE_EXPECT: return expect(custody, world, order, error);
    case MOVE_FREEZE: return freeze(custody, order, error);
    case MOVE_LEAVE: return leave(custody, world, order, error);
    case MOVE_ARRIVE: return arrive(custody, order, error);
    case MOVE_CANCEL: return cancel(custody, error);
    default: return true;
    }
}

bool custody_admits_copy(const Custody *custody, const World *world, const char *ticket,
                         bool replace, RailError *error) {
    if (ticket) {
        return require_ticket(custody, ticket, error) &&
               (custody->state == CUSTODY_ARRIVING || out_of_turn(error));
    }
    if (replace && custody->state == CUSTODY_GONE) return true;
    return custody_require_here(custody, error) &&
           (replace || is_empty(world) ||
            rail_fail(error, RAIL_ALREADY_EXISTS, "replace",
                      "the world is not empty, and replace was not asked for"));
}
