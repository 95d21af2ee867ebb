#include "core/track/spacing.h"

void spacing_swap(Network *network, Spacing *spacing) {
    ARRAY_RESERVE(&spacing->tracks, network->tracks.count);
    spacing->tracks.count = network->tracks.count;
    for (TrackId id = 0; id < network->tracks.count; id++) {
        Track *track = network_track(network, id);
        TrackSpacing given = spacing->tracks.items[id];
        spacing->tracks.items[id] = (TrackSpacing){track->zones, track->reach, track->zones_caused};
        track->zones = given.zones;
        track->reach = given.reach;
        track->zones_caused = given.zones_caused;
    }
    Spacing given = *spacing;
    spacing->clearance = network->clearance;
    spacing->headroom = network->headroom;
    spacing->band_count = network->index->band_count;
    network->clearance = given.clearance;
    network->headroom = given.headroom;
    network->index->band_count = given.band_count;
}

void spacing_free(Spacing *spacing) {
    ARRAY_EACH (TrackSpacing, track, &spacing->tracks) zones_free(&track->zones);
    ARRAY_FREE(&spacing->tracks);
}
