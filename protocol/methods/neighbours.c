/* What new track joins and comes too near, so that a backend can judge it with no geometry. */
#include "protocol/methods/methods.h"

/* A track that passes through a junction has a leg on each side, and is listed for the first. */
static bool is_second_leg(const Junction *junction, const Leg *leg) {
    ARRAY_EACH (const Leg, other, &junction->sides[0]) {
        if (other == leg) return false;
        if (other->track == leg->track && other->at == leg->at) return true;
    }
    return false;
}

static void write_joins_at(Buffer *out, const World *world, TrackId id, const Mark *mark) {
    const Junction *junction = network_junction(world_network(world), mark->junction);
    for (int side = 0; side < 2; side++) {
        ARRAY_EACH (const Leg, leg, &junction->sides[side]) {
            if ((leg->track == id && leg->at == mark->at) || is_second_leg(junction, leg)) continue;
            json_item(out), json_raw(out, "{");
            json_put_string(out, "track", thing_name(world, KIND_TRACK, id));
            json_put_number(out, "at", mark->at);
            json_put_string(out, "junction", junction->thing.id->chars);
            json_put_string(out, "other", thing_name(world, KIND_TRACK, leg->track));
            json_put_number(out, "other_at", leg->at);
            json_raw(out, "}");
        }
    }
}

typedef struct {
    TrackId track;
    Interval part;
} Conflict;

typedef ARRAY(Conflict) Conflicts;

static int compare_conflicts(const void *left, const void *right) {
    const Conflict *a = left, *b = right;
    if (a->track != b->track) return a->track < b->track ? -1 : 1;
    return (a->part.from > b->part.from) - (a->part.from < b->part.from);
}

/* Parts of older tracks, ascending, with those that overlap made one. */
static void find_conflicts(const Network *network, const IdList *laid, Conflicts *found) {
    uint64_t first_serial = network_track(network, laid->items[0])->thing.serial;
    ARRAY_EACH (const TrackId, id, laid) {
        ARRAY_EACH (const Zone, zone, &network_track(network, *id)->zones) {
            if (network_track(network, zone->other)->thing.serial < first_serial)
                ARRAY_PUSH(found, (Conflict){zone->other, {zone->other_from, zone->other_to}});
        }
    }
    ARRAY_SORT(found, compare_conflicts);
    Conflicts merged = {.items = found->items};
    ARRAY_EACH (const Conflict, next, found) {
        Conflict *last = merged.count > 0 ? &ARRAY_LAST(&merged) : NULL;
        if (last && last->track == next->track && next->part.from <= last->part.to) {
            last->part.to = greater(last->part.to, next->part.to);
        } else {
            merged.items[merged.count++] = *next;
        }
    }
    found->count = merged.count;
}

/* The conflicts are all with one track. */
static bool reaches_into(const Stop *stop, const Conflict *conflicts, uint32_t count) {
    ARRAY_EACH (const Span, span, &stop->spans) {
        if (span->track != conflicts->track) continue;
        Interval part = span_interval(span);
        uint32_t low = 0, high = count;
        while (low < high) {
            uint32_t middle = (low + high) / 2;
            bool before = conflicts[middle].part.to < part.from;
            *(before ? &low : &high) = middle + before;
        }
        if (low < count && conflicts[low].part.from <= part.to) return true;
    }
    return false;
}

static void write_conflict(Command *command, const Conflict *conflicts, uint32_t count) {
    Buffer *out = command->result;
    const Stops *stops = world_stops(command->world);
    const Thing *track = world_thing(command->world, KIND_TRACK, conflicts->track);
    json_item(out), json_raw(out, "{");
    json_put_string(out, "track", track->id->chars);
    if (track->owner) json_put_string(out, "owner", track->owner->chars);
    json_put_raw(out, "stops", "[");
    ARRAY_EACH (const StopId, id, stops_on_track(stops, conflicts->track)) {
        const Stop *stop = stops_get(stops, *id);
        effort_spend(world_effort(command->world), 1 + stop->spans.count / 16);
        if (reaches_into(stop, conflicts, count))
            json_item(out), json_string(out, stop->thing.id->chars);
    }
    json_raw(out, "]}");
}

void write_neighbours(Command *command, const IdList *laid) {
    Buffer *out = command->result;
    const Network *network = world_network(command->world);
    json_put_raw(out, "joins", "[");
    ARRAY_EACH (const TrackId, id, laid) {
        ARRAY_EACH (const Mark, mark, &network_track(network, *id)->marks)
            write_joins_at(out, command->world, *id, mark);
    }
    json_raw(out, "]");

    Conflicts conflicts = {0};
    if (laid->count > 0) find_conflicts(network, laid, &conflicts);
    json_put_raw(out, "conflicts", "[");
    for (uint32_t first = 0, end = 0; first < conflicts.count; first = end) {
        while (end < conflicts.count && conflicts.items[end].track == conflicts.items[first].track)
            end++;
        write_conflict(command, &conflicts.items[first], end - first);
    }
    json_raw(out, "]");
    ARRAY_FREE(&conflicts);
}
