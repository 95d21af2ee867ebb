/* The signals that a train meets on its way. Nothing here changes anything. */
#pragma once

#include "core/traffic/claims.h"

/* A train that waits for a signal at a turnout stands no further back than this. */
#define LONGEST_FOULING 200.0

/* A signal that faces a way. Of several in one place it is one that is held, if any is. */
typedef struct {
    SignalId id;
    double s; /* INFINITY if there is none */
    bool held;
} SignalAhead;

#define NO_SIGNAL ((SignalAhead){NO_ID, INFINITY, false})

static inline bool railway_has_signals(const Railway *railway) {
    return signals_count(&railway->signals) > 0;
}

/* Those that face a part of the span, ends included. */
SignalRun signals_on_span(const Signals *signals, const Span *span, double from_s, double to_s);

/* A way, and the cues that a train has yet to serve on it. */
typedef struct {
    Way way;
    const Cue *cues;
    uint32_t cue_count;
} WayAhead;

/* The train's path from `s`. The cues there count as served, but for a reversal. */
WayAhead train_way_from(const Train *train, double s);

/* The first signal in the stretch, ends included. A train has no need of one at or beyond the next
 * place where it stands for a cue, so those are not seen. */
SignalAhead signal_between(const Railway *railway, const WayAhead *ahead, double from_s,
                           double to_s);
/* The signal that a head at `s` stands at, as near as trains do. */
SignalAhead signal_faced(const Railway *railway, const WayAhead *ahead, double s);

/* The same for a head at `s` on the train's path. */
static inline SignalAhead train_signal_at(const Railway *railway, const Train *train, double s) {
    if (!railway_has_signals(railway)) return NO_SIGNAL;
    WayAhead ahead = train_way_from(train, s);
    return signal_faced(railway, &ahead, s);
}

static inline Why why_at_signal(const Railway *railway, SignalId id) {
    return (Why){.cause = CAUSE_SIGNAL, .signal = signals_get(&railway->signals, id)->thing.id};
}

/* Whether its bookings end at a held signal, so that only a player can let it go on. */
static inline bool train_is_held_by_signal(const Railway *railway, const Train *train) {
    return train_signal_at(railway, train, train->traffic.booked_s).held;
}
