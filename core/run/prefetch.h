/* A large world does not fit in the cache, and trains are too large for the processor to see the
 * next one coming. So a pass asks for what it will read some trains before it gets there. */
#pragma once

#include "core/railway.h"

/* Only what every tick reads: the rest would push track and reservations out of the cache. */
PREFETCHER prefetch_train(const Train *train) {
    memory_prefetch(&train->active, offsetof(Train, stock.traction.mass) - offsetof(Train, active));
    __builtin_prefetch(&train->stock.traction.mass);
    __builtin_prefetch(&train->orders.call);
    __builtin_prefetch(&train->traffic.claim_s);
    __builtin_prefetch(&train->traffic.held_up_until);
}

static inline bool train_will_place_bogies(const Train *train) {
    return train->motion.head_s > train->ahead.rigid_s && train->motion.speed > 0;
}

PREFETCHER prefetch_pieces_under(const Train *train, const Network *network) {
    ARRAY_EACH (const Span, span, &train->route.path) {
        if (span->start_s >= train->motion.head_s) break;
        __builtin_prefetch(network_track(network, span->track)->pieces.items);
    }
}

/* For the pass that is about to advance that train. Placing bogies follows a chain of pointers, so
 * each link is fetched once the one before has had time to come. With 100,000 trains on the move,
 * that saves a fifth of the tick. */
PREFETCHER prefetch_to_advance(const Railway *railway, TrainId id) {
    enum { STAGE = 8 };
    if (railway->trains.count - id <= 4 * STAGE) return;
    const Train *train = railway_train(railway, id) + STAGE;
    if (train_will_place_bogies(train)) prefetch_pieces_under(train, &railway->network);
    train += STAGE;
    if (train_will_place_bogies(train)) {
        train_prefetch(train);
        ARRAY_PREFETCH(&train->stock.consist.cars);
    }
    train += STAGE;
    if (train_will_place_bogies(train)) {
        __builtin_prefetch(&train->route.path);
        __builtin_prefetch(&train->stock.consist.cars);
    }
    prefetch_train(train + STAGE);
}
