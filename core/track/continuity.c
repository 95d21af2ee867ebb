#include "core/track/continuity.h"

/* A path leaves out what is too short to be a span, so it may cross several junctions at once. */
static bool leads_to(const Network *network, Place from, Place to, int junctions) {
    if (from.track == to.track && from.direction == to.direction &&
        fabs(from.at - to.at) < 2 * SAME_PLACE)
        return true;
    const Track *track = network_track(network, from.track);
    for (uint32_t i = track_first_mark(track, from.at - 2 * SAME_PLACE);
         junctions > 0 && i < track->marks.count &&
         track->marks.items[i].at < from.at + 2 * SAME_PLACE;
         i++) {
        const Mark *mark = &track->marks.items[i];
        const Junction *junction = network_junction(network, mark->junction);
        ARRAY_EACH (const Leg, leg, &junction->sides[mark_exit_side(mark, from.direction)]) {
            if (leads_to(network, (Place){leg->track, leg->direction, leg->at}, to, junctions - 1))
                return true;
        }
    }
    return false;
}

bool spans_meet(const Network *network, const Span *before, const Span *after) {
    enum { MOST_JUNCTIONS = 3 };
    Place end = span_end(before), start = {after->track, after->direction, after->from};
    if (leads_to(network, end, start, MOST_JUNCTIONS)) return true;
    /* A head that is a sliver into one leg is still at the turnout, and may take another. A train
     * that reverses goes back over that sliver, so spans that meet one way meet the other too. */
    end.direction = opposite(end.direction);
    start.direction = opposite(start.direction);
    return leads_to(network, start, end, MOST_JUNCTIONS);
}

bool way_is_unbroken(const Network *network, Way way) {
    for (uint32_t i = 1; i < way.count; i++) {
        if (!spans_meet(network, &way.items[i - 1], &way.items[i])) return false;
    }
    return true;
}
