#include "protocol/ledger.h"

#include "protocol/state/things.h"

/* What each part of a thing takes, in memory or as state, whichever is more. Text counts each time
 * that it is repeated, since it is written out each time. */
enum {
    THING_BYTES = 256,
    PIECE_BYTES = 192,
    ZONE_BYTES = 96,
    RANGE_BYTES = 64, /* a speed limit, a leg of a stop or a point of force */
    TRAIN_BYTES = 2048,
    CAR_BYTES = 128,
    ORDER_BYTES = 256,
    CLASS_BYTES = 128,
};

static uint64_t text_bytes(const Text *text) {
    return text ? text->length : 0;
}

static uint64_t track_bytes(const Track *track) {
    return THING_BYTES + (uint64_t)PIECE_BYTES * track->pieces.count +
           (uint64_t)ZONE_BYTES * track->zones_caused +
           (uint64_t)RANGE_BYTES * track->speed_ranges.count +
           (uint64_t)CLASS_BYTES * track->classes.count;
}

/* A tick cannot refuse to couple or uncouple, so a train counts as all that it can grow to. */
static uint64_t train_bytes(TrainDefinition train, TrainGrowth growth) {
    uint64_t bytes = (uint64_t)TRAIN_BYTES * (1 + growth.new_trains) +
                     (uint64_t)ORDER_BYTES * train.schedule->orders.count +
                     (uint64_t)CAR_BYTES * (train.consist->cars.count + growth.cars_with_traction);
    ARRAY_EACH (const Order, order, &train.schedule->orders) bytes += text_bytes(order->meta);
    ARRAY_EACH (const Car, car, &train.consist->cars) bytes += text_bytes(car->meta);
    uint64_t points = growth.car_force_points + (train.traction ? train.traction->force.count : 0);
    /* Each new train has a curve of its own, the sum of its cars'. */
    if (growth.new_trains > 0 && growth.cars_with_traction > 0)
        points += growth.car_force_points + growth.new_trains;
    return bytes + RANGE_BYTES * points;
}

/* All but the account. False for a thing that the open transaction has removed. */
static bool measure(const World *world, Kind kind, uint32_t slot, Charge *charge) {
    charge->bytes = text_bytes(world_thing(world, kind, slot)->meta);
    if (kind == KIND_TRACK) {
        const Track *track = network_track(world_network(world), slot);
        charge->track_mm = (uint32_t)llround(track->length * 1000);
        charge->bytes += track_bytes(track);
        return !track->lifted;
    }
    if (kind == KIND_STOP) {
        const Stop *stop = stops_get(world_stops(world), slot);
        charge->bytes += THING_BYTES + (uint64_t)RANGE_BYTES * stop->spans.count;
        return !stop->lifted;
    }
    if (kind == KIND_SIGNAL) {
        charge->bytes += THING_BYTES;
        return !signals_get(world_signals(world), slot)->lifted;
    }
    if (kind == KIND_TRAIN) {
        TrainGrowth growth = world_train_growth(world, slot);
        charge->bytes += train_bytes(world_train_definition(world, slot), growth);
        charge->spare_things = growth.new_trains;
    }
    return true;
}

static void post(Ledger *ledger, Kind kind, Charge charge, int sign) {
    if (charge.account == 0) return;
    Usage *usage = &ledger->accounts.items[charge.account - 1];
    usage->things[kind] += sign * (1 + (int64_t)charge.spare_things);
    usage->track_mm += sign * (int64_t)charge.track_mm;
    usage->bytes += sign * (int64_t)charge.bytes;
}

static uint32_t account_of(Ledger *ledger, Text *owner) {
    uint32_t index = names_find(&ledger->owners, owner->chars);
    if (index != NO_ID) return index + 1;
    names_put(&ledger->owners, owner, ledger->accounts.count);
    ARRAY_PUSH(&ledger->accounts, (Usage){0});
    return ledger->accounts.count;
}

/* Replaces a slot's charge with one for whatever is there now. */
static void recharge(Ledger *ledger, const World *world, Kind kind, uint32_t slot) {
    ARRAY_RESERVE(&ledger->charges[kind], (size_t)slot + 1);
    Charge *charge = &ledger->charges[kind].items[slot];
    post(ledger, kind, *charge, -1);
    *charge = (Charge){0};
    Text *owner = world_thing(world, kind, slot) ? thing_owner(world, kind, slot) : NULL;
    if (owner == NULL || !measure(world, kind, slot, charge)) return;
    charge->account = account_of(ledger, owner);
    post(ledger, kind, *charge, 1);
}

Usage ledger_usage(Ledger *ledger, const World *world, const char *owner) {
    for (Kind kind = 0; kind < KIND_COUNT && !ledger->open; kind++) {
        uint32_t slots = world_registry(world, kind)->slot_count;
        for (uint32_t slot = 0; slot < slots; slot++) recharge(ledger, world, kind, slot);
    }
    ledger->open = true;
    const Touches *touches = world_touches(world);
    while (ledger->provisional.count < touches->count) {
        Touch touch = touches->items[ledger->provisional.count];
        recharge(ledger, world, touch.kind, touch.id);
        ARRAY_PUSH(&ledger->provisional, touch);
    }
    uint32_t index = names_find(&ledger->owners, owner);
    return index == NO_ID ? (Usage){0} : ledger->accounts.items[index];
}

void ledger_settle(Ledger *ledger, const World *world) {
    if (!ledger->open) return;
    ARRAY_EACH (const Touch, touch, &ledger->provisional)
        recharge(ledger, world, touch->kind, touch->id);
    ARRAY_FREE(&ledger->provisional);
    ARRAY_EACH (const Change, change, world_changes(world))
        recharge(ledger, world, change->kind, change->id);
}

void ledger_free(Ledger *ledger) {
    names_free(&ledger->owners);
    ARRAY_FREE(&ledger->accounts);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) ARRAY_FREE(&ledger->charges[kind]);
}
