#include "protocol/ledger.h"

#include "protocol/state/things.h"

uint32_t charged_mm(const World *world, Kind kind, uint32_t slot) {
    if (kind != KIND_TRACK) return 0;
    return (uint32_t)llround(network_track(world_network(world), slot)->length * 1000);
}

static void post(Ledger *ledger, Kind kind, Charge charge, int sign) {
    if (charge.account == 0) return;
    Usage *usage = &ledger->accounts.items[charge.account - 1];
    usage->things[kind] += sign;
    usage->track_mm += sign * (int64_t)charge.track_mm;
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
    const Thing *thing = world_thing(world, kind, slot);
    if (thing == NULL || thing->owner == NULL) return;
    *charge = (Charge){account_of(ledger, thing->owner), charged_mm(world, kind, slot)};
    post(ledger, kind, *charge, 1);
}

Usage ledger_usage(Ledger *ledger, const World *world, const char *owner) {
    for (Kind kind = 0; kind < KIND_COUNT && !ledger->open; kind++) {
        uint32_t slots = world_registry(world, kind)->slot_count;
        for (uint32_t slot = 0; slot < slots; slot++) recharge(ledger, world, kind, slot);
    }
    ledger->open = true;
    uint32_t index = names_find(&ledger->owners, owner);
    return index == NO_ID ? (Usage){0} : ledger->accounts.items[index];
}

void ledger_update(Ledger *ledger, const World *world, const Changes *changes) {
    if (!ledger->open) return;
    ARRAY_EACH (const Change, change, changes) recharge(ledger, world, change->kind, change->id);
}

void ledger_free(Ledger *ledger) {
    names_free(&ledger->owners);
    ARRAY_FREE(&ledger->accounts);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) ARRAY_FREE(&ledger->charges[kind]);
}
