#include "server/tick/players.h"

#include "core/base/memory.h"

#define MINUTE (60 * SECOND)
/* A player gets this much of the server's time at a stretch, and a quarter of it in the long run.
 */
#define MOST_TIME_SAVED (500 * MILLISECOND)
enum { TIME_SHARE_DIVISOR = 4 };

static void refill(const Players *players, Player *player, Nanos now) {
    Nanos passed = now - player->refilled_at;
    double most = players->requests_a_minute;
    player->requests += most * (double)passed / MINUTE;
    if (player->requests > most) player->requests = most;
    player->time = sooner(player->time + passed / TIME_SHARE_DIVISOR, MOST_TIME_SAVED);
    player->refilled_at = now;
}

static void player_destroy(Player *player) {
    text_release(player->name);
    free(player);
}

static void close_idle_accounts(Players *players, Nanos now) {
    uint32_t kept = 0;
    ARRAY_EACH (Player *, each, &players->all) {
        Player *player = *each;
        if (player->connections == 0 && now - player->refilled_at > MINUTE) {
            names_remove(&players->by_name, player->name->chars);
            player_destroy(player);
        } else {
            names_put(&players->by_name, player->name, kept);
            players->all.items[kept++] = player;
        }
    }
    players->all.count = kept;
    players->swept_at = now;
}

Player *players_account(Players *players, const char *name, Nanos now) {
    if (now - players->swept_at > MINUTE) close_idle_accounts(players, now);
    uint32_t index = names_find(&players->by_name, name);
    if (index != NO_ID) return players->all.items[index];

    Player *player = memory_new(1, sizeof *player);
    *player = (Player){.name = text_new(name),
                       .requests = players->requests_a_minute,
                       .time = MOST_TIME_SAVED,
                       .refilled_at = now};
    names_put(&players->by_name, player->name, players->all.count);
    ARRAY_PUSH(&players->all, player);
    return player;
}

void players_free(Players *players) {
    ARRAY_EACH (Player *, player, &players->all) player_destroy(*player);
    ARRAY_FREE(&players->all);
    names_free(&players->by_name);
}

bool player_spend(const Players *players, Player *player, uint32_t requests, Nanos now) {
    if (players->requests_a_minute == 0) return true;
    refill(players, player, now);
    if (player->requests < requests) return false;
    player->requests -= requests;
    return true;
}

Nanos player_rested_at(const Players *players, Player *player, Nanos now) {
    refill(players, player, now);
    return player->time >= 0 ? now : now - player->time * TIME_SHARE_DIVISOR;
}
