#include "server/tick/players.h"

#include "core/base/memory.h"

#define MINUTE (60 * SECOND)
/* A player gets this much of the server's time at a stretch, and a quarter of it in the long run.
 */
#define MOST_TIME_SAVED (500 * MILLISECOND)
enum { TIME_SHARE_DIVISOR = 4 };

static void refill(const Players *players, Player *player, Nanos now) {
    Nanos passed = now - player->refilled_at;
    if (passed <= 0) return; /* another thread looked at the clock later */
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

static Player *open_account(Players *players, const char *name, Nanos now) {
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

void players_init(Players *players, uint32_t requests_a_minute) {
    *players = (Players){.requests_a_minute = requests_a_minute};
    if (uv_mutex_init(&players->lock) != 0) abort();
}

void players_free(Players *players) {
    ARRAY_EACH (Player *, player, &players->all) player_destroy(*player);
    ARRAY_FREE(&players->all);
    names_free(&players->by_name);
    uv_mutex_destroy(&players->lock);
}

Player *players_connect(Players *players, const char *name, const Player *present, uint32_t most,
                        Nanos now) {
    uv_mutex_lock(&players->lock);
    Player *player = open_account(players, name, now);
    bool full = player != present && most > 0 && player->connections >= most;
    player->connections += !full;
    uv_mutex_unlock(&players->lock);
    return full ? NULL : player;
}

void players_disconnect(Players *players, Player *player) {
    if (player == NULL) return;
    uv_mutex_lock(&players->lock);
    player->connections--;
    uv_mutex_unlock(&players->lock);
}

bool player_spend(Players *players, Player *player, uint32_t requests, Nanos now) {
    if (players->requests_a_minute == 0) return true;
    uv_mutex_lock(&players->lock);
    refill(players, player, now);
    bool affords = player->requests >= requests;
    if (affords) player->requests -= requests;
    uv_mutex_unlock(&players->lock);
    return affords;
}

void player_charge(Players *players, Player *player, Nanos time) {
    uv_mutex_lock(&players->lock);
    player->time -= time;
    uv_mutex_unlock(&players->lock);
}

Nanos player_rested_at(Players *players, Player *player, Nanos reserve, Nanos now) {
    uv_mutex_lock(&players->lock);
    refill(players, player, now);
    Nanos lacking = later(reserve - player->time, 0);
    uv_mutex_unlock(&players->lock);
    return now + lacking * TIME_SHARE_DIVISOR;
}
