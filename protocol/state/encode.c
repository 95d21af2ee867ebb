#include "protocol/state/encode.h"

#include "protocol/json/write.h"
#include "protocol/state/schemas.h"

double heading_degrees(double heading) {
    double angle = degrees(trig_wrap(heading));
    return angle < 360 - 1e-9 ? angle : 0;
}

static void put_precise(Buffer *out, const char *key, double value) {
    json_put_fixed(out, key, value, JSON_MAX_DECIMALS);
}

void encode_pose(Buffer *out, Pose pose) {
    json_put_number(out, "x", pose.point.x);
    json_put_number(out, "y", pose.point.y);
    json_put_number(out, "z", pose.point.z);
    put_precise(out, "heading", heading_degrees(pose.heading));
}

void encode_leg(Buffer *out, const World *world, const Span *leg) {
    json_item(out), json_raw(out, "{");
    json_put_string(out, "track", thing_name(world, KIND_TRACK, leg->track));
    json_put_number(out, "from", leg->from);
    json_put_number(out, "to", leg->to);
    json_raw(out, "}");
}

void encode_legs(Buffer *out, const World *world, const Spans *legs) {
    json_put_raw(out, "legs", "[");
    ARRAY_EACH (const Span, leg, legs) encode_leg(out, world, leg);
    json_raw(out, "]");
}

void encode_label(Buffer *out, const Thing *thing) {
    if (thing->owner) json_put_string(out, "owner", thing->owner->chars);
    if (thing->meta) json_put_raw(out, "meta", thing->meta->chars);
}

static void encode_pieces(Buffer *out, const Track *track) {
    json_put_raw(out, "pieces", "[");
    ARRAY_EACH (const Piece, piece, &track->pieces) {
        json_item(out), json_raw(out, "{");
        put_precise(out, "length", piece->shape.length);
        if (piece->shape.radius > 0) {
            put_precise(out, "radius", piece->shape.radius);
            put_precise(out, "angle", piece->shape.angle_deg);
        }
        put_precise(out, "grade", piece->shape.grade);
        json_raw(out, "}");
    }
    json_raw(out, "]");
}

static void encode_speed_ranges(Buffer *out, const Track *track) {
    json_put_raw(out, "speed_limits", "[");
    ARRAY_EACH (const SpeedRange, range, &track->speed_ranges) {
        json_item(out), json_raw(out, "{");
        json_put_number(out, "from", range->from);
        json_put_number(out, "to", range->to);
        json_put_number(out, "speed_limit", range->limit);
        json_raw(out, "}");
    }
    json_raw(out, "]");
}

static void encode_classes(Buffer *out, const Track *track) {
    json_put_raw(out, "only", "[");
    ARRAY_EACH (Text *const, name, &track->classes)
        json_item(out), json_string(out, (*name)->chars);
    json_raw(out, "]");
}

static void encode_track(Buffer *out, const Track *track) {
    json_put_number(out, "length", track->length);
    json_put_raw(out, "start", "{"), encode_pose(out, track_pose(track, 0)), json_raw(out, "}");
    json_put_raw(out, "end", "{");
    encode_pose(out, track_pose(track, track->length));
    json_raw(out, "}");
    json_put_bool(out, "one_way", track->one_way);
    if (track->preferred)
        json_put_string(out, "preferred", direction_schema.words[track->preferred == BACKWARD]);
    if (track->restricted) encode_classes(out, track);
    if (track->speed_limit > 0) json_put_number(out, "speed_limit", track->speed_limit);
    if (track->speed_ranges.count > 0) encode_speed_ranges(out, track);
    encode_pieces(out, track);
    encode_label(out, &track->thing);
}

static void encode_junction_leg(Buffer *out, const World *world, const Leg *leg) {
    json_item(out), json_raw(out, "{");
    encode_place(out, world, (Place){leg->track, leg->direction, leg->at});
    json_raw(out, "}");
}

static bool is_locked(const Junction *junction) {
    return side_lock(&junction->sides[0]) || side_lock(&junction->sides[1]);
}

static void encode_junction(Buffer *out, const World *world, const Junction *junction) {
    encode_pose(out, junction->pose);
    json_put_raw(out, "sides", "[");
    for (int side = 0; side < 2; side++) {
        json_item(out), json_raw(out, "[");
        ARRAY_EACH (const Leg, leg, &junction->sides[side]) encode_junction_leg(out, world, leg);
        json_raw(out, "]");
    }
    json_raw(out, "]");
    if (is_locked(junction)) {
        json_put_raw(out, "lock", "[");
        for (const Legs *side = junction->sides; side < junction->sides + 2; side++) {
            if (side_lock(side)) encode_junction_leg(out, world, side_lock(side));
        }
        json_raw(out, "]");
    }
    encode_label(out, &junction->thing);
}

void encode_position(Buffer *out, const World *world, JunctionId id, Blades blades, bool over_old) {
    const Junction *junction = network_junction(world_network(world), id);
    if (!junction_is_turnout(junction) || !junction->sides[0].count || !junction->sides[1].count) {
        if (over_old) json_put_raw(out, "position", "null");
        return;
    }
    json_put_raw(out, "position", "[");
    for (int side = 0; side < 2; side++)
        encode_junction_leg(out, world, &junction->sides[side].items[blades.legs[side]]);
    json_raw(out, "]");
}

void encode_signal(Buffer *out, const World *world, SignalId id, bool clear) {
    const Signal *signal = signals_get(world_signals(world), id);
    encode_place(out, world, signal->place);
    json_put_bool(out, "hold", signal->hold);
    json_put_string(out, "aspect", clear ? "clear" : "stop");
    encode_label(out, &signal->thing);
}

static void encode_stop(Buffer *out, const World *world, const Stop *stop) {
    json_put_string(out, "track", thing_name(world, KIND_TRACK, stop->track));
    json_put_number(out, "at", stop->at);
    json_put_number(out, "length", stop->length);
    if (stop->station) json_put_string(out, "station", stop->station->chars);
    if (stop->depot) json_put_bool(out, "depot", true);
    if (stop->limited) json_put_integer(out, "limit", stop->limit);
    if (stop->over_joins) {
        json_put_bool(out, "over_joins", true);
        encode_legs(out, world, &stop->spans);
    }
    encode_label(out, &stop->thing);
}

void encode_train_situation(Buffer *out, const World *world, TrainId id) {
    encode_train_drive(out, world, id, false);
    encode_train_status(out, world, id);
    encode_train_standing(out, world, id, false);
    encode_train_movement(out, world, id);
}

void encode_thing(Buffer *out, const World *world, Kind kind, uint32_t slot) {
    if (kind == KIND_TRACK) {
        encode_track(out, network_track(world_network(world), slot));
    } else if (kind == KIND_JUNCTION) {
        encode_junction(out, world, network_junction(world_network(world), slot));
    } else if (kind == KIND_STOP) {
        encode_stop(out, world, stops_get(world_stops(world), slot));
    } else if (kind == KIND_SIGNAL) {
        encode_signal(out, world, slot, signals_get(world_signals(world), slot)->clear);
    } else {
        encode_train_definition(out, world, slot);
        encode_train_situation(out, world, slot);
    }
}

static void put_null_unless(Buffer *out, const char *key, bool present) {
    if (!present) json_put_raw(out, key, "null");
}

void encode_absent(Buffer *out, const World *world, Kind kind, uint32_t slot) {
    if (kind != KIND_JUNCTION)
        put_null_unless(out, "owner", world_thing(world, kind, slot)->owner != NULL);
    put_null_unless(out, "meta", world_thing(world, kind, slot)->meta != NULL);
    if (kind == KIND_TRACK) {
        const Track *track = network_track(world_network(world), slot);
        put_null_unless(out, "speed_limit", track->speed_limit > 0);
        put_null_unless(out, "speed_limits", track->speed_ranges.count > 0);
        put_null_unless(out, "preferred", track->preferred != 0);
        put_null_unless(out, "only", track->restricted);
    } else if (kind == KIND_JUNCTION) {
        put_null_unless(out, "lock", is_locked(network_junction(world_network(world), slot)));
    } else if (kind == KIND_STOP) {
        const Stop *stop = stops_get(world_stops(world), slot);
        put_null_unless(out, "station", stop->station != NULL);
        put_null_unless(out, "limit", stop->limited);
    } else if (kind == KIND_TRAIN) {
        TrainDefinition train = world_train_definition(world, slot);
        put_null_unless(out, "traction", train.traction != NULL);
        put_null_unless(out, "priority", train.priority != 0);
        put_null_unless(out, "class", train.train_class != NULL);
        put_null_unless(out, "powered", !train.powered);
        encode_train_drive(out, world, slot, true);
        put_null_unless(out, "outlook", train.drive != NULL);
    }
}

void encode_settings(Buffer *out, const Settings *settings) {
    json_put_number(out, "reversal_penalty", settings->reversal_penalty);
    json_put_number(out, "push_penalty", settings->push_penalty);
    json_put_number(out, "clearance", settings->clearance);
    json_put_number(out, "headroom", settings->headroom);
    if (settings->access != ACCESS_UNSET)
        json_put_string(out, "access", access_schema.words[settings->access - ACCESS_OPEN]);
    if (settings->lateral_acceleration > 0) {
        json_put_number(out, "lateral_acceleration", settings->lateral_acceleration);
    }
    if (settings->route_by != ROUTE_BY_UNSET)
        json_put_string(out, "route_by",
                        route_by_schema.words[settings->route_by - ROUTE_BY_DISTANCE]);
    if (settings->wrong_way_penalty != UNSET)
        json_put_number(out, "wrong_way_penalty", settings->wrong_way_penalty);
    if (settings->delayed_after != UNSET)
        json_put_number(out, "delayed_after", settings->delayed_after);
}

void encode_why(Buffer *out, const Why *why, bool over_old) {
    json_put_raw(out, "why", "{");
    json_put_string(out, "cause", cause_words[why->cause - CAUSE_DWELL]);
    if (why->until > 0) json_put_number(out, "until", why->until);
    bool has_signal = why->cause == CAUSE_SIGNAL && why->signal,
         has_place = why->track && !has_signal;
    if (has_signal) json_put_string(out, "signal", why->signal->chars);
    if (has_place) {
        json_put_string(out, "track", why->track->chars);
        json_put_number(out, "at", why->at);
    }
    put_null_unless(out, "until", why->until > 0 || !over_old);
    put_null_unless(out, "track", has_place || !over_old);
    put_null_unless(out, "at", has_place || !over_old);
    put_null_unless(out, "signal", has_signal || !over_old);
    json_raw(out, "}");
}

void encode_event(Buffer *out, const Events *events, uint64_t seq) {
    const Event *event = events_get(events, seq);
    json_put_string(out, "type", event_words[event->type]);
    json_put_integer(out, "tick", event->tick);
    json_put_integer(out, "seq", seq);
    if (event->train) json_put_string(out, "train", event->train->chars);
    if (event->stop)
        json_put_string(out, event_names_other(event) ? "other" : "stop", event->stop->chars);
    if (event->order_number > 0) json_put_integer(out, "order", event->order_number - 1);
    if (event->why.cause != CAUSE_NONE) encode_why(out, &event->why, false);
    if (event->type != EVENT_DEADLOCK) return;
    json_put_raw(out, "trains", "[");
    ARRAY_EACH (Text *const, train, &event->trains)
        json_item(out), json_string(out, (*train)->chars);
    json_raw(out, "]");
}
