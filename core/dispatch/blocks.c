#include "core/dispatch/blocks.h"

#include "core/traffic/sighting.h"

/* What a detour to a held signal is taken to cost. A train on its own path just goes and waits. */
#define HELD_SIGNAL_SECONDS 300.0

static WayAhead way_ahead(const PlanSearch *search, const Probe *probe) {
    uint32_t cues = probe->branch == OWN_PATH ? search->request.train->route.cues.count
                                              : search->branches.items[probe->branch].cue_count;
    return (WayAhead){branch_way(search, probe->branch),
                      branch_cue(search, probe->branch, probe->next_cue), cues - probe->next_cue};
}

bool probe_pass_signal(const PlanSearch *search, Probe *probe) {
    WayAhead ahead = way_ahead(search, probe);
    SignalAhead signal = signal_faced(search->railway, &ahead, probe->s);
    if (signal.held) return false;
    if (signal.id == NO_ID && !probe->at_signal) return true;
    if (signal.id != NO_ID) probe->signal_s = greater(probe->signal_s, signal.s);
    probe->at_signal = probe->block_has_berth = false;
    Move *move = &probe->move;
    if (move_is_in_block(move)) return true;
    move->block_s = probe->s;
    move->block_run =
        move->run - probe->speed / (2 * search->request.train->stock.performance.braking);
    return true;
}

static SignalAhead next_signal(const PlanSearch *search, const Probe *probe, double to_s) {
    WayAhead ahead = way_ahead(search, probe);
    double gap = stand_off(search->rules.network);
    return signal_between(search->railway, &ahead, probe->s + gap + 2 * SAME_PLACE, to_s + gap);
}

double probe_signal_stand_s(const PlanSearch *search, const Probe *probe, double to_s) {
    return next_signal(search, probe, to_s).s - stand_off(search->rules.network);
}

/* Players put signals right at turnouts, where a train would foul the other line. It then waits for
 * that signal at the end of its berth. */
static bool is_last_berth_before_signal(const PlanSearch *search, const Probe *probe) {
    Way way = branch_way(search, probe->branch);
    if (probe->s > way_end_s(way) - SAME_PLACE) return false;
    Span span = way_span_from(way, probe->s);
    double stand_s = probe_signal_stand_s(search, probe, span_end_s(&span));
    if (stand_s == INFINITY) return false;
    BerthWalk walk = probe->berth;
    WayPiece piece = berth_walk_on(&walk, search->rules.network, &span, stand_s);
    return lesser(piece.end_s, walk.free_s) > stand_s - SAME_PLACE;
}

static bool is_at_buffer(const PlanSearch *search, const Probe *probe) {
    return probe->junction != NO_ID &&
           network_junction(search->rules.network, probe->junction)->sides[probe->side].count == 0;
}

void probe_keep_to_block(const PlanSearch *search, Probe *probe) {
    if (!move_is_in_block(&probe->move)) return;
    bool in_berth =
        berth_holds(&probe->berth, probe->s) && probe->s - probe->signal_s >= probe->berth.fit;
    probe->block_has_berth |= in_berth;
    probe->stands = (probe->stands && is_at_buffer(search, probe)) ||
                    (in_berth && is_last_berth_before_signal(search, probe));
}

void probe_face_signal(const PlanSearch *search, Probe *probe) {
    WayAhead ahead = way_ahead(search, probe);
    SignalAhead signal = signal_faced(search->railway, &ahead, probe->s);
    bool has_begun_to_pass = signal.s < probe->signal_s + SAME_PLACE && !probe->halts;
    if (signal.id == NO_ID || (has_begun_to_pass && !signal.held)) return;
    probe->at_signal = true;
    probe->signal_s = signal.s;
    /* A train that would foul other lines here takes the next block along with this one, as at a
     * chain signal. But a block that has room for it must end somewhere. */
    probe->stands |= signal.held || berth_holds(&probe->berth, probe->s) ||
                     probe->block_has_berth || search->request.goal == GOAL_ANYWHERE;
    probe->must_end |= signal.held;
    if (signal.held && probe->branch != OWN_PATH) probe->lost += HELD_SIGNAL_SECONDS;
}
