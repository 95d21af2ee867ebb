#include "core/traffic/blades.h"

#include "core/base/limits.h"
#include "core/track/locks.h"
#include "core/track/walk.h"

/* A train's way may come to a turnout again, round a small loop. It has to get that far first. */
enum { TURNOUTS_REMEMBERED = 256 };

Blades blades_of(const Railway *railway, JunctionId id) {
    return id < railway->blades.count ? railway->blades.items[id] : (Blades){0};
}

static void throw_blades(Railway *railway, JunctionId id, Blades blades) {
    Blades old = blades_of(railway, id);
    if (old.legs[0] == blades.legs[0] && old.legs[1] == blades.legs[1]) return;
    ARRAY_RESERVE(&railway->blades, (size_t)id + 1);
    railway->blades.count = railway->blades.capacity;
    railway->blades.items[id] = blades;
    ARRAY_PUSH(&railway->lineside_changes,
               (Change){.kind = KIND_JUNCTION, .id = id, .blades_only = true});
}

/* A track may have two legs on one side, so the nearer to the place is meant. */
static uint8_t leg_at(const Legs *side, Place place) {
    uint8_t best = 0;
    double nearest = INFINITY;
    for (uint32_t i = 0; i < side->count; i++) {
        const Leg *leg = &side->items[i];
        if (leg->track != place.track || fabs(leg->at - place.at) >= nearest) continue;
        nearest = fabs(leg->at - place.at);
        best = (uint8_t)i;
    }
    return best;
}

void blades_align(Railway *railway, const Train *train) {
    Way path = WAY(&train->route.path);
    JunctionId room[TURNOUTS_REMEMBERED];
    IdList thrown = {room, 0, TURNOUTS_REMEMBERED};
    double from_s = train_tail_s(train) + SAME_PLACE, to_s = train->traffic.claim_s - SAME_PLACE;
    Passages passages = passages_begin(&railway->network, path, from_s, to_s);
    for (Passage turnout; passages_next(&passages, &turnout);) {
        if (turnout.s < from_s || id_list_find(&thrown, turnout.junction) < thrown.count) continue;
        if (thrown.count < thrown.capacity) room[thrown.count++] = turnout.junction;
        const Legs *sides = network_junction(&railway->network, turnout.junction)->sides;
        Blades blades;
        blades.legs[!turnout.side] = leg_at(&sides[!turnout.side], way_place(path, turnout.s));
        blades.legs[turnout.side] =
            leg_at(&sides[turnout.side], way_place(path, turnout.s + 2 * SAME_PLACE));
        throw_blades(railway, turnout.junction, blades);
    }
}

void blades_follow_edit(Railway *railway, JunctionId id, bool removed) {
    Blades blades = blades_of(railway, id);
    for (int side = 0; side < 2; side++) {
        const Legs *legs = &network_junction(&railway->network, id)->sides[side];
        if (removed || blades.legs[side] >= legs->count) blades.legs[side] = 0;
        if (side_lock(legs)) blades.legs[side] = (uint8_t)(side_lock(legs) - legs->items);
    }
    throw_blades(railway, id, blades);
}

/* How many there are up to the last that has been thrown. */
static uint32_t count_to_keep(const Railway *railway) {
    uint32_t count = railway->blades.count;
    while (count > 0 && !railway->blades.items[count - 1].legs[0] &&
           !railway->blades.items[count - 1].legs[1])
        count--;
    return count;
}

bool blades_are_untouched(const Railway *railway) {
    return count_to_keep(railway) == 0;
}

void blades_code(Railway *railway, Codec *codec) {
    uint32_t count =
        codec_count(codec, "blades", count_to_keep(railway), railway->network.junctions.count);
    if (!codec_reading(codec)) {
        buffer_append(codec->output, railway->blades.items, count * sizeof(Blades));
        return;
    }
    ARRAY_RESERVE(&railway->blades, count);
    railway->blades.count = railway->blades.capacity;
    for (JunctionId id = 0; id < count; id++) {
        for (int side = 0; side < 2; side++) {
            uint32_t legs = network_junction(&railway->network, id)->sides[side].count;
            CODEC_ENUM(codec, "blades", &railway->blades.items[id].legs[side], legs ? legs - 1 : 0);
        }
    }
}
