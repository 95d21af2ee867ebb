/* Questions about a world that change nothing in it. */

#include "core/traffic/contacts.h"
#include "core/train/ahead.h"
#include "core/world_state.h"

/* Limits that change and change back are skipped, up to this many. */
#define MAX_LIMITS_READ 64

Outlook world_outlook(const World *world, TrainId id) {
    const Railway *railway = &world->railway;
    const Train *train = railway_train(railway, id);
    if (train_is_stored(train)) return (Outlook){.limit = train->stock.performance.max_speed};
    double lateral = railway->settings.lateral_acceleration;
    double end_s = lesser(train->ahead.halt_s, way_end_s(WAY(&train->route.path)));
    Outlook outlook = {.limit = train->stock.performance.max_speed};
    outlook.authority = greater(0, lesser(train->traffic.claim_s, end_s) - train->motion.head_s);
    ReservationQuery others = {.layer = LAYER_BOOKED, .self = id};
    Contact ahead = reservations_nearest(railway, others, WAY(&train->route.path),
                                         train->traffic.claim_s, end_s);
    outlook.authority = greater(outlook.authority, lesser(ahead.s, end_s) - train->motion.head_s);

    double s = train_tail_s(train), head_limit = 0;
    for (int i = 0; i < MAX_LIMITS_READ && s < end_s; i++) {
        LimitAhead found = train_limit_at(train, &railway->network, lateral, s + SAME_PLACE, end_s);
        if (s <= train->motion.head_s) {
            outlook.limit = lesser(outlook.limit, head_limit = found.limit);
        } else if (found.limit != head_limit) {
            outlook.next_limit = found.limit;
            outlook.next_limit_distance = s - train->motion.head_s;
            break;
        }
        s = found.change_s + (found.change_s > end_s - SAME_PLACE ? SAME_PLACE : 0);
    }
    return outlook;
}

/* A long straight may run far beyond the box. */
static Interval part_near(const Piece *piece, Box box) {
    Interval part = {0, piece->shape.length};
    if (piece->shape.radius == 0) {
        bool east = piece->start_cos >= 0, north = piece->start_sin >= 0;
        part.from =
            piece_nearest(piece, east ? box.min_x : box.max_x, north ? box.min_y : box.max_y);
        part.to = piece_nearest(piece, east ? box.max_x : box.min_x, north ? box.max_y : box.min_y);
    }
    return (Interval){piece->start_at + part.from - SAME_PLACE,
                      piece->start_at + part.to + SAME_PLACE};
}

void world_trains_in(const World *world, Box box, PieceRefs *pieces, IdList *found) {
    const Railway *railway = &world->railway;
    network_pieces_in(&railway->network, box, pieces);
    found->count = 0;
    ARRAY_EACH (const PieceRef, ref, pieces) {
        const Piece *piece =
            &network_track(&railway->network, ref->track)->pieces.items[ref->piece];
        reservations_on(railway, LAYER_COMMITTED, ref->track, part_near(piece, box), found);
    }
    for (TrainId id = 0; railway->stored_count > 0 && id < railway->trains.count; id++) {
        if (railway_train(railway, id)->status == STATUS_STORED) ARRAY_PUSH(found, id);
    }
    id_list_sort_unique(found);
    uint32_t kept = 0;
    ARRAY_EACH (const TrainId, id, found) {
        if (world_train_reaches(world, *id, box)) found->items[kept++] = *id;
    }
    found->count = kept;
}
