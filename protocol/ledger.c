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

static uint64_t train_bytes(TrainDefinition train) {
    uint64_t bytes = TRAIN_BYTES + (uint64_t)ORDER_BYTES * train.schedule->orders.count;
    ARRAY_EACH (const Order, order, &train.schedule->orders) bytes += text_bytes(order->meta);
    ARRAY_EACH (const Car, car, &train.consist->cars) {
        bytes += CAR_BYTES + text_bytes(car->meta);
        if (car->traction) bytes += CAR_BYTES + (uint64_t)RANGE_BYTES * car->traction->force.count;
    }
    return bytes + (train.traction ? (uint64_t)RANGE_BYTES * train.traction->force.count : 0);
}

/* A tick cannot refuse an order to uncouple, so each counts as the train that it will make. */
static uint32_t trains_to_come(TrainDefinition train) {
    uint32_t now = 0, once_coupled = 0;
    bool couples = false;
    ARRAY_EACH (const Order, order, &train.schedule->orders) {
        now += order->front_cars > 0 && order->front_cars < train.consist->cars.count;
        once_coupled += order->front_cars > 0;
        couples |= order->kind == ORDER_COUPLE;
    }
    return couples ? once_coupled : now;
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
        TrainDefinition train = world_train_definition(world, slot);
        charge->bytes += train_bytes(train);
        charge->spare_things = trains_to_come(train);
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
