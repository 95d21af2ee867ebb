/* Signals, and where they stand. core/traffic has what they do to trains. */
#pragma once

#include "core/track/network.h"

typedef struct {
    Thing thing;
    Place place; /* it governs trains that pass in that direction */
    bool hold;
    bool clear;  /* its aspect; see core/traffic/aspects.h */
    bool lifted; /* removed by an edit that is not yet committed */
} Signal;

typedef struct {
    Label label;
    Place place;
    bool hold;
} SignalDef;

typedef struct {
    Registry registry;
    ARRAY(Signal) all;      /* by id; `thing.id` is NULL in an empty slot */
    ARRAY(IdList) by_track; /* two lists a track, one for each direction, in the order of passing */
} Signals;

/* A borrowed run of signals, in the order in which a train passes them. */
typedef struct {
    const SignalId *items;
    uint32_t count;
} SignalRun;

void signals_init(Signals *signals);
void signals_free(Signals *signals);

static inline Signal *signals_get(const Signals *signals, SignalId id) {
    return &signals->all.items[id];
}

static inline uint32_t signals_count(const Signals *signals) {
    return registry_count(&signals->registry);
}

/* Whether the world has ever had one. */
static inline bool signals_are_used(const Signals *signals) {
    return signals->registry.next_serial > 0;
}

/* Those that face a train from `from` as far as `to` on that track, ends included. */
SignalRun signals_along(const Signals *signals, Place from, double to);
/* Appends all that stand on the track. */
void signals_list_on_track(const Signals *signals, TrackId track, IdList *found);

bool signals_add(Signals *signals, Network *network, const SignalDef *def, SignalId *added,
                 RailError *error);
/* Removal has two steps, so that the first can be undone by signals_relist. Unlist a signal to move
 * it, too. */
void signals_unlist(Signals *signals, SignalId id);
void signals_relist(Signals *signals, SignalId id);
void signals_release(Signals *signals, SignalId id);

void signals_code(Signals *signals, const Network *network, Codec *codec);
/* Whether each stands on living track, and is listed there. */
bool signals_hold(const Signals *signals, const Network *network);
