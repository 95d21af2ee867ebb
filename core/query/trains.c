/* Finds the trains in a part of the map. */
#include "core/traffic/contacts.h"
#include "core/world_state.h"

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
