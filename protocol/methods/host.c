/* Methods of the session and the host. They are described here, and the server runs them. */
#include "core/base/limits.h"
#include "protocol/methods/methods.h"

enum { MAX_STEP_TICKS = 10000000 };

#define PAUSED REQUIRED("paused", &boolean_schema, "Only `step` moves time.")
#define SPEED REQUIRED("speed", &number_schema, "Simulated seconds to a real one.")
#define TICK_RATE REQUIRED("tick_rate", &count_schema, "Ticks to a simulated second.")

static const Schema hello_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(DEFAULTED("protocol", INTEGER(PROTOCOL_VERSION, PROTOCOL_VERSION), "1",
                               "The version that the client speaks."),
                     DEFAULTED("world", &id_schema, "default",
                               "The world to work in. A URL's ?world= changes the default."),
                     OPTIONAL("token", &text_schema, "An HS256 JWT."),
                     OPTIONAL("halt_on_error", &boolean_schema,
                              "After one refusal, refuse every request until the next hello."),
                     OPTIONAL("repair", &boolean_schema,
                              "Enter the world even if it is set aside, to replace or remove it.")),
};

static const Schema hello_result = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(
        REQUIRED("protocol", &count_schema, "The version that the server speaks."),
        REQUIRED("server", &text_schema, "Its name and version."),
        REQUIRED("simulation", &count_schema, "Servers that share this give the same hashes."),
        REQUIRED("world", &id_schema, "The connection's world."), THE_TICK, TICK_RATE,
        REQUIRED("role", WORD("viewer", "player", "admin"), "What the connection may do."),
        OPTIONAL("player", &id_schema, "The token's sub."),
        OPTIONAL("team", &id_schema, "The token's team."),
        OPTIONAL("methods", LIST(&id_schema, 0, MAX_METHODS),
                 "The only methods that change anything which the token may call, if it says.")),
};

static const Schema set_clock_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(OPTIONAL("paused", &boolean_schema, "Only `step` moves time."),
                     OPTIONAL("speed", NUMBER(0.01, 1000), "Simulated seconds to a real one.")),
};

static const Schema create_world_params = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(OPTIONAL("id", &id_schema, "Its name. Made up if left out."),
                     OPTIONAL("tick_rate", INTEGER(1, MAX_TICK_RATE), "By default the server's."),
                     OPTIONAL("seed", &count_schema, "For random turns."),
                     OPTIONAL("paused", &boolean_schema, "By default as the server was started.")),
};

static const Schema world_schema = {
    .type = TYPE_OBJECT,
    .name = "WorldInfo",
    .fields =
        FIELDS(REQUIRED("id", &id_schema, "Its name."), THE_TICK, TICK_RATE, PAUSED, SPEED,
               REQUIRED("tracks", &count_schema, "How many it has."),
               REQUIRED("trains", &count_schema, "How many it has."),
               OPTIONAL("damaged", &text_schema, "Why it would not load, if it is set aside.")),
};

const Method host_methods[] = {
    {.name = "hello",
     .summary = "Show a token, choose a world, and learn the tick.",
     .role = ROLE_GUEST,
     .params = &hello_params,
     .result = &hello_result},
    {.name = "step",
     .summary = "Run a paused world for some ticks, as fast as it can.",
     .role = ROLE_ADMIN,
     .changes_host = true,
     .params = OBJECT(REQUIRED("ticks", INTEGER(0, MAX_STEP_TICKS), "How many.")),
     .result = OBJECT(THE_TICK)},
    {.name = "set_clock",
     .summary = "Pause a world, or run it faster or slower.",
     .role = ROLE_ADMIN,
     .changes_host = true,
     .params = &set_clock_params,
     .result = OBJECT(THE_TICK, PAUSED, SPEED)},
    {.name = "create_world",
     .summary = "Make an empty world.",
     .role = ROLE_ADMIN,
     .changes_host = true,
     .params = &create_world_params,
     .result = &world_schema},
    {.name = "list_worlds",
     .summary = "The worlds on this server.",
     .role = ROLE_ADMIN,
     .params = &empty_schema,
     .result = OBJECT(REQUIRED("worlds", LIST(&world_schema, 0, UNBOUNDED), "Each world."))},
    {.name = "remove_world",
     .summary = "Delete a world and all that is stored of it.",
     .role = ROLE_ADMIN,
     .changes_host = true,
     .params = OBJECT(REQUIRED("world", &id_schema, "The world.")),
     .result = &empty_schema},
    {0},
};
