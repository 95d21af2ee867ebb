/* Handing a world from one server to another, so that they never both run it:
 *
 *     source   here ----------> leaving ------------> gone
 *                      freeze          (copy)  leave
 *     target   here -> arriving ----------------------------> here
 *                  expect                              arrive
 *
 * Each stage is stored before it is acknowledged, and can be repeated. The target makes up the
 * ticket, so it names one server. `leave` is the point of no return, and the mover asks for
 * `arrive` only after it. */
#pragma once

#include "core/world.h"
#include "server/store/world_header.h"

/* In the order of the words in protocol/methods/storage.c. */
typedef enum {
    MOVE_STATUS,
    MOVE_EXPECT,
    MOVE_FREEZE,
    MOVE_LEAVE,
    MOVE_ARRIVE,
    MOVE_CANCEL,
} MoveStage;

typedef struct {
    MoveStage stage;
    const char *ticket, *url, *world, *hash; /* NULL if they were not given */
} MoveOrder;

/* Sets `*clear` if the world must now be replaced by an empty one. */
bool handover_advance(Handover *handover, World *world, const MoveOrder *order, bool *clear,
                      RailError *error);
/* Whether a copy may replace the world. With a ticket it is a move's, else a restored one. */
bool handover_admits_copy(const Handover *handover, const World *world, const char *ticket,
                          bool replace, RailError *error);
/* False, with RAIL_UNAVAILABLE, unless the world is here. */
bool handover_require_here(const Handover *handover, RailError *error);
