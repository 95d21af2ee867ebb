#include "protocol/state/things.h"

Text *thing_owner(const World *world, Kind kind, uint32_t slot) {
    if (kind != KIND_JUNCTION) return world_thing(world, kind, slot)->owner;
    const Legs *sides = network_junction(world_network(world), slot)->sides;
    const Thing *oldest = NULL;
    for (int side = 0; side < 2; side++) {
        if (sides[side].count == 0) continue;
        const Thing *track = world_thing(world, KIND_TRACK, sides[side].items[0].track);
        if (oldest == NULL || track->serial < oldest->serial) oldest = track;
    }
    return oldest ? oldest->owner : NULL;
}
