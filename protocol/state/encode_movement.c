/* A train's movement is written for every train in every tick. So room is made for it once, and it
 * is written through a cursor. */
#include "protocol/json/digits.h"
#include "protocol/state/bogies.h"
#include "protocol/state/encode.h"

enum {
    KEYS_BYTES = 96, /* enough for the keys and punctuation of any one object here */
    PLACE_BYTES = KEYS_BYTES + JSON_ID_BYTES + JSON_NUMBER_BYTES,
    TURNOUT_BYTES = KEYS_BYTES + 3 * JSON_ID_BYTES,
    MOVEMENT_BYTES = KEYS_BYTES + 2 * JSON_NUMBER_BYTES + PLACE_BYTES,
};

ALWAYS_INLINE char *format_track(char *cursor, const Network *network, TrackId id) {
    return json_format_id(cursor, network_track(network, id)->thing.id);
}

ALWAYS_INLINE char *format_place(char *cursor, const Network *network, Place place) {
    cursor = format_track(json_format_raw(cursor, "\"track\":"), network, place.track);
    cursor = json_format_thousandths(json_format_raw(cursor, ",\"at\":"), place.at);
    if (place.direction == FORWARD) return json_format_raw(cursor, ",\"direction\":\"forward\"");
    return json_format_raw(cursor, ",\"direction\":\"backward\"");
}

void encode_place(Buffer *out, const World *world, Place place) {
    json_item(out);
    json_end_at(out, format_place(buffer_room(out, PLACE_BYTES), world_network(world), place));
}

static char *format_turnouts(char *cursor, const Network *network, const TurnoutsUnder *turnouts) {
    cursor = json_format_raw(cursor, "[");
    ARRAY_EACH (const TurnoutUnder, turnout, turnouts) {
        if (turnout > turnouts->items) cursor = json_format_raw(cursor, ",");
        cursor = json_format_id(json_format_raw(cursor, "{\"junction\":"),
                                network_junction(network, turnout->junction)->thing.id);
        cursor = format_track(json_format_raw(cursor, ",\"from\":"), network, turnout->from);
        cursor = format_track(json_format_raw(cursor, ",\"to\":"), network, turnout->to);
        cursor = json_format_raw(cursor, "}");
    }
    return json_format_raw(cursor, "]");
}

void encode_train_movement(Buffer *out, const World *world, TrainId id) {
    const Network *network = world_network(world);
    TrainPosition train;
    world_train_position(world, id, &train);
    json_item(out);
    char *cursor = buffer_room(out, MOVEMENT_BYTES + (size_t)train.bogie_count * BOGIE_BYTES +
                                        (size_t)train.turnouts->count * TURNOUT_BYTES);
    cursor = json_format_thousandths(json_format_raw(cursor, "\"speed\":"), train.speed);
    cursor = json_format_thousandths(json_format_raw(cursor, ",\"odometer\":"), train.odometer);
    if (train.run_count == 0) {
        json_end_at(out, cursor);
        return;
    }
    cursor = format_place(json_format_raw(cursor, ",\"head\":{"), network, train.head);
    cursor = format_bogies(json_format_raw(cursor, "},\"bogies\":"), train.runs, train.run_count);
    cursor = format_turnouts(json_format_raw(cursor, ",\"turnouts\":"), network, train.turnouts);
    json_end_at(out, cursor);
    if (train.driven) encode_drivers_view(out, world, id);
}
