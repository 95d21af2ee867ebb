/* A train's movement is written for every train in every tick. So room is made for it once, and it
 * is written through a cursor. */
#include "protocol/state/encode_movement.h"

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

ALWAYS_INLINE char *format_gap(char *cursor, double value, TextRange *gap) {
    char *end = json_format_thousandths(cursor, value);
    *gap = (TextRange){cursor, end};
    return end;
}

ALWAYS_INLINE char *format_place(char *cursor, const Network *network, Place place, TextRange *at) {
    cursor = format_track(json_format_raw(cursor, "\"track\":"), network, place.track);
    cursor = format_gap(json_format_raw(cursor, ",\"at\":"), place.at, at);
    if (place.direction == FORWARD) return json_format_raw(cursor, ",\"direction\":\"forward\"");
    return json_format_raw(cursor, ",\"direction\":\"backward\"");
}

void encode_place(Buffer *out, const World *world, Place place) {
    TextRange at;
    json_item(out);
    json_end_at(out, format_place(buffer_room(out, PLACE_BYTES), world_network(world), place, &at));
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

size_t movement_bytes(const TrainPosition *train) {
    return MOVEMENT_BYTES + (size_t)train->bogie_count * BOGIE_BYTES +
           (size_t)train->turnouts->count * TURNOUT_BYTES;
}

char *format_movement(char *cursor, const Network *network, const TrainPosition *train,
                      TextRange gaps[GAP_COUNT]) {
    const TrainProgress *progress = &train->progress;
    cursor = json_format_raw(cursor, "\"speed\":");
    cursor = format_gap(cursor, progress->speed, &gaps[GAP_SPEED]);
    cursor = json_format_raw(cursor, ",\"odometer\":");
    cursor = format_gap(cursor, progress->odometer, &gaps[GAP_ODOMETER]);
    if (train->run_count == 0) return cursor;
    cursor = json_format_raw(cursor, ",\"head\":{");
    cursor =
        format_place(cursor, network, span_place(train->span, progress->head_s), &gaps[GAP_AT]);
    gaps[GAP_BOGIES].start = cursor = json_format_raw(cursor, "},\"bogies\":[[");
    gaps[GAP_BOGIES].end = cursor = format_bogies(cursor, train->runs, train->run_count);
    return format_turnouts(json_format_raw(cursor, "]],\"turnouts\":"), network, train->turnouts);
}

void encode_train_movement(Buffer *out, const World *world, TrainId id) {
    TrainPosition train;
    TextRange gaps[GAP_COUNT];
    world_train_position(world, id, &train);
    json_item(out);
    char *cursor = buffer_room(out, movement_bytes(&train));
    json_end_at(out, format_movement(cursor, world_network(world), &train, gaps));
    if (train.driven && train.run_count > 0) encode_drivers_view(out, world, id);
}
