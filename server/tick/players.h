/* What each player may still spend, over all their connections. Admins have no account here. */
#pragma once

#include "core/base/array.h"
#include "core/base/names.h"
#include "server/timing.h"

#include <stdbool.h>

typedef struct {
    Text *name;
    uint32_t connections;
    double requests; /* refills by the rate limit each minute, and holds a minute's worth */
    Nanos time;      /* of the server's threads; negative after a costly request */
    Nanos refilled_at;
} Player;

typedef struct {
    ARRAY(Player *) all;
    Names by_name;
    uint32_t requests_a_minute; /* 0 for no limit */
    Nanos swept_at;
} Players;

/* Opens an account if there is none. It lasts while it has connections, and until it has refilled,
 * so that reconnecting gains nothing. */
Player *players_account(Players *players, const char *name, Nanos now);
void players_free(Players *players);

/* False, with nothing spent, if that many would take the player over the rate limit. */
bool player_spend(const Players *players, Player *player, uint32_t requests, Nanos now);
/* When the player may next use the tick thread: `now`, unless they have had more than their share.
 */
Nanos player_rested_at(const Players *players, Player *player, Nanos now);
