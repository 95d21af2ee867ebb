#include "server/store/handover.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

#include "protocol/image_transfer.h"

bool handover_require_here(const Handover *handover, RailError *error) {
    static const char *const phrases[] = {[HANDOVER_ARRIVING] = "is being moved here from",
                                          [HANDOVER_LEAVING] = "is being moved to",
                                          [HANDOVER_GONE] = "has moved to"};
    return handover->state == HANDOVER_HERE ||
           rail_fail(error, RAIL_UNAVAILABLE, "", "this world %s world \"%s\" at %s",
                     phrases[handover->state], handover->world, handover->url);
}

static bool require(const char *value, const char *name, RailError *error) {
    return value || rail_fail(error, RAIL_INVALID_PARAMS, name, "this stage needs %s", name);
}

static bool require_ticket(const Handover *handover, const char *ticket, RailError *error) {
    return require(ticket, "ticket", error) &&
           (strcmp(handover->ticket, ticket) == 0 ||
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

static void begin(Handover *handover, HandoverState state, const char *ticket,
                  const MoveOrder *order) {
    *handover = (Handover){.state = state};
    snprintf(handover->ticket, sizeof handover->ticket, "%s", ticket);
    snprintf(handover->url, sizeof handover->url, "%s", order->url);
    snprintf(handover->world, sizeof handover->world, "%s", order->world);
}

static bool is_empty(const World *world) {
    return world_count(world, KIND_TRACK) == 0;
}

static bool expect(Handover *handover, const World *world, const MoveOrder *order,
                   RailError *error) {
    if (!require_other_end(order, error)) return false;
    if (handover->state == HANDOVER_ARRIVING && strcmp(handover->url, order->url) == 0 &&
        strcmp(handover->world, order->world) == 0) {
        return true;
    }
    if (handover->state != HANDOVER_GONE && !handover_require_here(handover, error)) return false;
    if (handover->state == HANDOVER_HERE && !is_empty(world)) {
        return rail_fail(error, RAIL_ALREADY_EXISTS, "", "the world at the target is not empty");
    }
    uint64_t random[2];
    char ticket[MAX_ID_BYTES + 1];
    if (getentropy(random, sizeof random) != 0) {
        return rail_fail(error, RAIL_UNAVAILABLE, "", "the system gives no random numbers");
    }
    snprintf(ticket, sizeof ticket, "%016" PRIx64 "%016" PRIx64, random[0], random[1]);
    begin(handover, HANDOVER_ARRIVING, ticket, order);
    return true;
}

static bool freeze(Handover *handover, const MoveOrder *order, RailError *error) {
    if (!require(order->ticket, "ticket", error) || !require_other_end(order, error)) return false;
    if (handover->state != HANDOVER_LEAVING && !handover_require_here(handover, error))
        return false;
    begin(handover, HANDOVER_LEAVING, order->ticket, order);
    return true;
}

static bool out_of_turn(RailError *error) {
    return rail_fail(error, RAIL_UNAVAILABLE, "stage", "the move is not ready for that stage");
}

/* The hash shows that the copy is of the world as it is now, and not from before a cancel. */
static bool leave(Handover *handover, World *world, const MoveOrder *order, RailError *error) {
    if (!require_ticket(handover, order->ticket, error)) return false;
    if (handover->state == HANDOVER_GONE) return true;
    if (handover->state != HANDOVER_LEAVING) return out_of_turn(error);
    if (!require(order->hash, "hash", error)) return false;
    char hash[HASH_TEXT_BYTES];
    format_world_hash(world, hash);
    if (strcmp(hash, order->hash) != 0) {
        return rail_fail(error, RAIL_UNAVAILABLE, "hash", "the world has changed since that copy");
    }
    handover->state = HANDOVER_GONE;
    return true;
}

static bool arrive(Handover *handover, const MoveOrder *order, RailError *error) {
    if (!require_ticket(handover, order->ticket, error)) return false;
    if (!handover->received) return out_of_turn(error);
    handover->state = HANDOVER_HERE;
    return true;
}

static bool cancel(Handover *handover, RailError *error) {
    if (handover->state == HANDOVER_GONE) return handover_require_here(handover, error);
    if (handover->state != HANDOVER_HERE) *handover = (Handover){0};
    return true;
}

bool handover_advance(Handover *handover, World *world, const MoveOrder *order, bool *clear,
                      RailError *error) {
    *clear = (order->stage == MOVE_EXPECT && handover->state == HANDOVER_GONE) ||
             (order->stage == MOVE_CANCEL && handover->state == HANDOVER_ARRIVING);
    switch (order->stage) {
    case MOVE_EXPECT: return expect(handover, world, order, error);
    case MOVE_FREEZE: return freeze(handover, order, error);
    case MOVE_LEAVE: return leave(handover, world, order, error);
    case MOVE_ARRIVE: return arrive(handover, order, error);
    case MOVE_CANCEL: return cancel(handover, error);
    default: return true;
    }
}

bool handover_admits_copy(const Handover *handover, const World *world, const char *ticket,
                          bool replace, RailError *error) {
    if (ticket) {
        return require_ticket(handover, ticket, error) &&
               (handover->state == HANDOVER_ARRIVING || out_of_turn(error));
    }
    if (replace && handover->state == HANDOVER_GONE) return true;
    return handover_require_here(handover, error) && image_may_replace(world, replace, error);
}
