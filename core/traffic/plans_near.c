#include "core/traffic/plans_near.h"

#include "core/traffic/contacts.h"

static void list_tracks_near(const Network *network, const Span *span, IdList *tracks) {
    const Track *track = network_track(network, span->track);
    Interval part = span_interval(span);
    ARRAY_PUSH(tracks, span->track);
    for (uint32_t i = track_first_zone(track, part.from);
         i < track->zones.count && track->zones.items[i].from <= part.to; i++)
        ARRAY_PUSH(tracks, track->zones.items[i].other);
}

static bool is_bound_near(const Network *network, const Train *train, Way stretch) {
    Way path = WAY(&train->route.path);
    return train->thing.id && train->active && !train_is_stored(train) &&
           stretch_fouls(network, path, train->motion.head_s, way_end_s(path), stretch);
}

bool stretch_is_wanted(const Railway *railway, const Train *train, double from_s, double to_s) {
    Spans stretch = {0};
    IdList tracks = {0}, others = {0};
    spans_append_way(&stretch, WAY(&train->route.path), from_s, to_s);
    ARRAY_EACH (const Span, span, &stretch) list_tracks_near(&railway->network, span, &tracks);
    id_list_sort_unique(&tracks);
    path_index_find(&railway->paths, &tracks, &others);
    bool wanted = false;
    for (uint32_t i = 0; i < others.count && !wanted; i++) {
        const Train *other = railway_train(railway, others.items[i]);
        wanted = other != train && is_bound_near(&railway->network, other, WAY(&stretch));
    }
    ARRAY_FREE(&stretch);
    ARRAY_FREE(&tracks);
    ARRAY_FREE(&others);
    return wanted;
}
