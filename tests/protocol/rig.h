/* A world behind its service, and clients that talk to it as a server would let them. JSON in these
 * tests is written with single quotes, which the rig turns into double ones. */
#pragma once

#include <criterion/criterion.h>

#include "core/world_state.h"
#include "protocol/service.h"

enum { MAX_CLIENTS = 12 };

typedef struct Rig Rig;

typedef struct {
    Rig *rig;
    Caller caller;
    Subscriber *subscriber;
    bool behind; /* rig_step sends it nothing */
    Buffer reply_text;
    cJSON *reply;
    cJSON *mirror, *events, *last_delta;
    Buffer received; /* every delta, a line each */
    size_t deltas, largest_delta;
} Client;

struct Rig {
    World *world;
    Service *service;
    Outcome outcome;
    Buffer journal; /* "TICK RECORD" lines */
    Client clients[MAX_CLIENTS];
    uint32_t client_count;
};

Rig *rig_create(void);
Rig *rig_create_at(uint32_t tick_rate);
void rig_destroy(Rig *rig);
Client *rig_join(Rig *rig, Caller caller);
Client *rig_admin(Rig *rig);
/* Publishes what is due after each tick. */
void rig_step(Rig *rig, uint32_t ticks);

/* Sends one message as it is. Returns the reply, or NULL, which lasts until the client's next. */
const cJSON *client_send(Client *client, const char *text, size_t length);
/* Calls a method, and returns the reason for its refusal, or "ok". A result must fit its schema. */
const char *client_try(Client *client, const char *method, const char *params, ...)
    __attribute__((format(printf, 3, 4)));
void client_catch_up(Client *client);

#define CALL(client, ...) \
    cr_assert_str_eq(client_try(client, __VA_ARGS__), "ok", "%s", (client)->reply_text.bytes)

#define REFUSED(reason, path, client, ...)                                        \
    do {                                                                          \
        cr_assert_str_eq(client_try(client, __VA_ARGS__), reason, "%s",           \
                         (client)->reply_text.bytes);                             \
        cr_assert_str_eq(text_at((client)->reply, "error/data/path"), path, "%s", \
                         (client)->reply_text.bytes);                             \
    } while (0)

/* A path is keys and indexes between slashes. What is absent is NULL, "" or NaN. */
const cJSON *json_at(const cJSON *json, const char *path);
const char *text_at(const cJSON *json, const char *path);
double number_at(const cJSON *json, const char *path);
int count_at(const cJSON *json, const char *path);

void assert_same_json(const cJSON *actual, const cJSON *expected);
void assert_mirror_is_state(Client *client);

/* "main", 2 km east from the origin, with "west" at 100 m, "east" at 1,900 m and the 40 m train
 * "t". */
void build_line(Client *client);
/* That line, with "t" running to and fro. */
void build_shuttle(Client *client);
/* One random edit, which may well be refused, on a few hundred metres square. */
void try_random_edit(Client *client, uint64_t *random);
/* A start for random edits: a ring with stops and running trains, which they may take apart. */
void build_playground(Client *client);
/* How many seeds a property test tries. SWITCHBACK_TEST_SEEDS asks for a longer run. */
uint64_t seed_count(void);
