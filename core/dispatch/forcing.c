#include "core/dispatch/forcing.h"

#include "core/dispatch/giving_way.h"
#include "core/traffic/waiting.h"

/* A train that is locked forces its way at once. One that is only kept waiting does so after this
 * long, and may send others on detours of this share of its wait. On one-way line, where trains
 * only queue, that seldom helps, and a train in a depot is in nobody's way meanwhile. */
#define PATIENCE_SECONDS 90.0
#define ONE_WAY_PATIENCE_SECONDS 900.0
#define STORED_PATIENCE_SECONDS 900.0
/* Nothing shortens a layover, and trains that make way meanwhile end up blocking the station. */
#define LAYOVER_PATIENCE_SECONDS 400.0
#define DETOUR_SHARE 0.125
#define LOOK_AGAIN_SECONDS 5.0
#define LONGEST_BACK_OFF 480.0
enum { MOST_WORK_TO_FORCE = 120000 };

static bool waits_on_two_way(const Railway *railway, const Train *train) {
    ARRAY_EACH (const TrainId, id, &train->traffic.refusal.blockers) {
        const Train *other = railway_train(railway, *id);
        Place rest = way_place(WAY(&other->route.path), other->traffic.booked_s);
        const Track *track = network_track(&railway->network, rest.track);
        bool keeps_to_side = track->preferred == rest.direction && !train_reverses_at_rest(other);
        if (!track->one_way && !keeps_to_side) return true;
    }
    return false;
}

/* The train that should now force its way, to end this one's wait, or NULL. */
static Train *choose_to_force(const WaitGraph *graph, const Railway *railway, Train *train,
                              WaitKind kind) {
    if (kind == WAIT_LOCKED) return wait_graph_choose(graph, railway);
    const Refusal *refusal = &train->traffic.refusal;
    if (!waits_on_two_way(railway, train)) {
        bool is_overdue = train_refused_for(railway, train) >= ONE_WAY_PATIENCE_SECONDS;
        return is_overdue && !refusal->queued ? train : NULL;
    }
    /* A queue is left to the train at its head. */
    if (refusal->queued && train_is_refused(railway_train(railway, refusal->blockers.items[0])))
        return NULL;
    double patience = graph->meets_layover ? LAYOVER_PATIENCE_SECONDS : PATIENCE_SECONDS;
    return train_refused_for(railway, train) >= patience ? train : NULL;
}

void look_into_wait(WaitGraph *graph, Negotiation *negotiation, Drafts *drafts, Railway *railway,
                    Train *train) {
    WaitKind kind = wait_graph_build(graph, railway, train);
    Train *first = choose_to_force(graph, railway, train, kind);
    double most_detour =
        kind == WAIT_LOCKED ? INFINITY : DETOUR_SHARE * train_waited(railway, train);
    if (first != train) train_delay_forcing(railway, train, LOOK_AGAIN_SECONDS);
    if (first) {
        negotiation_begin(negotiation, railway, drafts, first, MOST_WORK_TO_FORCE);
        if (force_way(negotiation, first, most_detour)) return;
        /* Only a try with no limit on detours says anything of a lock. */
        if (kind == WAIT_LOCKED) train_note_failure(first, !negotiation->inconclusive);
        double tries = first->traffic.refusal.failures;
        double back_off = kind == WAIT_LOCKED ? LOOK_AGAIN_SECONDS * tries * tries
                                              : train_refused_for(railway, first) / 4;
        train_delay_forcing(railway, first, lesser(back_off, LONGEST_BACK_OFF));
    }
    if (kind == WAIT_LOCKED) wait_graph_report(graph, railway);
}

bool force_exit(Negotiation *negotiation, Drafts *drafts, Railway *railway, Train *train) {
    double waited = train_refused_for(railway, train);
    if (waited < STORED_PATIENCE_SECONDS || railway->tick < train->traffic.refusal.force_tick ||
        !waits_on_two_way(railway, train))
        return false;
    train_delay_forcing(railway, train, lesser(waited / 8, LONGEST_BACK_OFF));
    negotiation_begin(negotiation, railway, drafts, train, MOST_WORK_TO_FORCE);
    return force_way(negotiation, train, DETOUR_SHARE * waited);
}
