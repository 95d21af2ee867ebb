/* Drives the stages of server/store/handover.h. It keeps no state of its own: the two servers hold
 * all that a second run needs to finish the move. */
#include "clients/sbctl/commands.h"
#include "clients/sbctl/connection/address.h"
#include "clients/sbctl/json.h"
#include "clients/sbctl/report.h"
#include "clients/sbctl/transfer/transfer.h"

typedef struct {
    Endpoint endpoint;
    Connection *connection;
    cJSON *greeting;
} Side;

typedef struct {
    Side source, target;
    const char *announced; /* the target's URL, for clients */
    char ticket[MAX_ID_BYTES + 1];
} Move;

static bool greet(Side *side) {
    if (side->connection) side->greeting = connection_call(side->connection, "hello", NULL);
    return side->greeting != NULL;
}

static const char *world_of(const Side *side) {
    return member_text(side->greeting, "world");
}

static bool succeeded(cJSON *result) {
    bool answered = result != NULL;
    cJSON_Delete(result);
    return answered;
}

#define take_stage(side, stage, ...) \
    call_with_strings((side)->connection, "move_world", "stage", stage, __VA_ARGS__)

static bool expect_at_target(Move *move) {
    bool created;
    move->target.connection = open_or_create_world(&move->target.endpoint, &created);
    if (!greet(&move->target)) return false;
    cJSON *result = take_stage(&move->target, "expect", "url", move->source.endpoint.url, "world",
                               world_of(&move->source), NULL);
    snprintf(move->ticket, sizeof move->ticket, "%s", member_text(result, "ticket"));
    return succeeded(result);
}

static bool copy_world(const Move *move, Stamp *original) {
    Buffer image = {0};
    bool copied = download_world(move->source.connection, &image, original);
    Stamp copy;
    copied = copied && upload_world(move->target.connection, &image, false, move->ticket, &copy);
    buffer_free(&image);
    bool comparable = member_number(move->source.greeting, "simulation") ==
                      member_number(move->target.greeting, "simulation");
    return copied && (!comparable || strcmp(copy.hash, original->hash) == 0 ||
                      report_failure("the copy's hash is not the original's"));
}

static bool freeze_source(const Move *move) {
    if (succeeded(take_stage(&move->source, "freeze", "ticket", move->ticket, "url",
                             move->announced, "world", world_of(&move->target), NULL))) {
        return true;
    }
    /* A refusal, unlike a lost connection, shows that the source will never leave. */
    if (!connection_fault(move->source.connection))
        succeeded(take_stage(&move->target, "cancel", NULL));
    return false;
}

static bool unfinished(void) {
    return report_failure("the move is unfinished, and nothing is lost: run the same command again "
                          "to finish it, or add --cancel");
}

static bool arrive(const Move *move) {
    if (!succeeded(take_stage(&move->target, "arrive", "ticket", move->ticket, NULL))) return false;
    report("world \"%s\" now runs as \"%s\" at %s", world_of(&move->source),
           world_of(&move->target), move->announced);
    return true;
}

static bool move_from_start(Move *move) {
    Stamp stamp;
    if (!expect_at_target(move)) return false;
    if (!freeze_source(move)) return connection_fault(move->source.connection) && unfinished();
    return (copy_world(move, &stamp) &&
            succeeded(take_stage(&move->source, "leave", "ticket", move->ticket, "hash", stamp.hash,
                                 NULL)) &&
            arrive(move)) ||
           unfinished();
}

static bool open_target(Move *move) {
    move->target.connection = connection_open(&move->target.endpoint);
    return greet(&move->target);
}

static bool finish(Move *move, const cJSON *status) {
    snprintf(move->ticket, sizeof move->ticket, "%s", member_text(status, "ticket"));
    return (open_target(move) && arrive(move)) ||
           report_failure(
               "the world has already left for \"%s\" at %s; if that server has lost it, "
               "\"sbctl export\" still reads the source's copy",
               member_text(status, "world"), member_text(status, "url"));
}

static bool cancel_at_target(const Move *move) {
    cJSON *status = take_stage(&move->target, "status", NULL);
    bool ours = strcmp(member_text(status, "state"), "arriving") == 0 &&
                (strcmp(member_text(status, "ticket"), move->ticket) == 0 ||
                 (strcmp(member_text(status, "url"), move->source.endpoint.url) == 0 &&
                  strcmp(member_text(status, "world"), world_of(&move->source)) == 0));
    return succeeded(status) && (!ours || succeeded(take_stage(&move->target, "cancel", NULL)));
}

/* The source goes first: only once it has refused to leave is the target's copy spare. */
static bool cancel(Move *move, const cJSON *status) {
    snprintf(move->ticket, sizeof move->ticket, "%s", member_text(status, "ticket"));
    if (!succeeded(take_stage(&move->source, "cancel", NULL))) {
        return report_failure("run the same command without --cancel to finish the move");
    }
    report("world \"%s\" runs at %s", world_of(&move->source), move->source.endpoint.url);
    return open_target(move) && cancel_at_target(move);
}

static bool carry_out(Move *move, bool cancelling) {
    move->source.connection = connection_open(&move->source.endpoint);
    cJSON *status = greet(&move->source) ? take_stage(&move->source, "status", NULL) : NULL;
    if (status == NULL) return false;
    if (!move->target.endpoint.world) move->target.endpoint.world = world_of(&move->source);
    const char *state = member_text(status, "state");
    bool done;
    if (strcmp(state, "arriving") == 0) {
        done =
            report_failure("the world is still arriving from %s; finish or cancel that move first",
                           member_text(status, "url"));
    } else if (cancelling) {
        done = cancel(move, status);
    } else {
        done = strcmp(state, "gone") == 0 ? finish(move, status) : move_from_start(move);
    }
    cJSON_Delete(status);
    return done;
}

static int move_world(const Arguments *arguments) {
    Move move = {.source.endpoint = endpoint_from_arguments(arguments),
                 .announced = arguments_get(arguments, "announce")};
    Endpoint *target = &move.target.endpoint;
    const char *token = arguments_get(arguments, "to-token");
    *target = (Endpoint){.url = arguments_get(arguments, "to"),
                         .token = token ? token : move.source.endpoint.token,
                         .world = arguments_get(arguments, "to-world"),
                         .ca_file = move.source.endpoint.ca_file};
    if (move.announced == NULL) move.announced = target->url;
    Address address;
    const char *mistake = target->url ? address_parse(move.announced, &address) : "it is missing";
    if (mistake) {
        report("--%s needs a server's URL: %s",
               move.announced == target->url || !target->url ? "to" : "announce", mistake);
        return EXIT_USAGE;
    }
    /* Clients know every scheme, but not what sbctl lets a user leave out. */
    Buffer in_full = {0};
    address_spell_out(&address, &in_full);
    move.announced = in_full.bytes;
    bool done = carry_out(&move, arguments_get(arguments, "cancel") != NULL);
    connection_close(move.source.connection);
    connection_close(move.target.connection);
    cJSON_Delete(move.source.greeting);
    cJSON_Delete(move.target.greeting);
    buffer_free(&in_full);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const Option options[] = {
    {"to", "URL", "the server that is to run the world", NULL},
    {"to-world", "ID", "its id there, new or empty; default the same", NULL},
    {"to-token", "TOKEN", "an admin's token there; default --token", "SWITCHBACK_TO_TOKEN"},
    {"announce", "URL", "where clients are told to go; default --to", NULL},
    {"cancel", NULL, "give up an unfinished move, and run the world where it was", NULL},
    {0},
};

const Command move_command = {
    .name = "move",
    .operands = "--to URL",
    .summary = "Hand a live world to another server.",
    .details = "If it is interrupted, run the same command again. The two servers never both take "
               "commands for the world.",
    .options = options,
    .connects = true,
    .run = move_world,
};
