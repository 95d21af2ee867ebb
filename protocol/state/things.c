#include "protocol/state/things.h"

Text *thing_owner(const World *world, Kind kind, uint32_t slot) {
    if (kind != KIND_JUNCTION) return world_thing(world, kind, slot)->owner;
    const Network *network = world_network(world);
    const Track *oldest = NULL;
    for (int side = 0; side < 2; side++) {
        ARRAY_EACH (const Leg, leg, &network_junction(network, slot)->sides[side]) {
            const Track *track = network_track(network, leg->track);
            if (oldest == NULL || track_seniority(track) < track_seniority(oldest)) oldest = track;
        }
    }
    return oldest ? oldest->thing.owner : NULL;
}
