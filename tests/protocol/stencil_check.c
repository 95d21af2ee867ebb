#include "tests/protocol/stencil_check.h"

#include "protocol/delta/subscriber.h"
#include "protocol/state/encode.h"

static bool stencil_holds(const World *world, TrainId id, const TrainView *view) {
    const Thing *thing = world_thing(world, KIND_TRAIN, id);
    if (thing == NULL) return false;
    Buffer plain = {0}, filled = {0};
    json_name(&plain, thing->id->chars);
    json_raw(&plain, "{"), encode_train_movement(&plain, world, id), json_raw(&plain, "}");
    stencil_write(&filled, view->stencil, &view->progress);
    bool same =
        plain.length == filled.length && memcmp(plain.bytes, filled.bytes, plain.length) == 0;
    buffer_free(&plain);
    buffer_free(&filled);
    return same;
}

bool stencils_hold(const Subscriber *subscriber) {
    const Publisher *publisher = subscriber->publisher;
    if (subscriber->interest.detail != DETAIL_BOGIES) return true;
    for (TrainId id = 0; id < publisher->trains.count; id++) {
        const TrainView *view = &publisher->trains.items[id];
        if (view->stencil && !stencil_holds(publisher->world, id, view)) return false;
    }
    return true;
}

uint32_t stencil_count(const Subscriber *subscriber) {
    uint32_t count = 0;
    ARRAY_EACH (const TrainView, view, &subscriber->publisher->trains)
        count += view->stencil != NULL;
    return count;
}
