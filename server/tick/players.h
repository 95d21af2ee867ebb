/* What each player may still spend, over all their connections and worlds. Admins have no account
 * here. Any thread may call these. */
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "core/base/array.h"
#include "core/base/names.h"
#include "server/timing.h"

typedef struct {
    Text *name;
    uint32_t connections;
    double requests; /* refills by the rate limit each minute, and holds a minute's worth */
    Nanos time;      /* of the server's threads; negative after a costly request */
    Nanos refilled_at;
} Player;

typedef struct {
    uint32_t requests_a_minute; /* 0 for no limit */
    uv_mutex_t lock;            /* over the rest, and every Player */
    ARRAY(Player *) all;
    Names by_name;
    Nanos swept_at;
} Players;

void players_init(Players *players, uint32_t requests_a_minute);
void players_free(Players *players);

/* Counts a connection, or returns NULL if the player has `most` already (0 for no limit). `present`
 * is the account that the connection has now, which is left as it is. An account lasts while it has
 * connections, and until it has refilled, so that reconnecting gains nothing. */
Player *players_connect(Players *players, const char *name, const Player *present, uint32_t most,
                        Nanos now);
/* Takes NULL too. */
void players_disconnect(Players *players, Player *player);

/* False, with nothing spent, if that many would take the player over the rate limit. */
bool player_spend(Players *players, Player *player, uint32_t requests, Nanos now);
/* For time that a thread spent on their requests or their deltas. */
void player_charge(Players *players, Player *player, Nanos time);
/* When the player will have `reserve` to spend: `now`, unless they have had more than their share.
 */
Nanos player_rested_at(Players *players, Player *player, Nanos reserve, Nanos now);
