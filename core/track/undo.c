#include "core/track/undo.h"

#include "core/base/memory.h"
#include "core/track/build.h"
#include "core/track/marks.h"
#include "core/track/zones.h"

/* For a step of the log, and for taking it back. */
enum { STEPS_TO_LOG = 4 };

typedef enum {
    ADDED_TRACK,
    LIFTED_TRACK,
    RESHAPED_TRACK,
    CHANGED_RULES,
    RESPACED,
    LINKED_ZONES,
    UNLINKED_ZONES,
    ADDED_JUNCTION,
    DROPPED_JUNCTION,
    ATTACHED_MARK,
    DETACHED_MARK,
} StepKind;

typedef struct {
    StepKind kind;
    uint32_t id; /* of a junction if the kind names one, else of a track */
    union {
        Mark mark;
        Track *former;    /* owned; its `thing` is empty */
        Spacing *spacing; /* owned */
    };
} Step;

struct NetworkUndo {
    ARRAY(Step) steps;
};

NetworkUndo *undo_create(void) {
    return memory_new(1, sizeof(NetworkUndo));
}

void undo_destroy(NetworkUndo *undo) {
    ARRAY_FREE(&undo->steps);
    free(undo);
}

static void log_step(Network *network, Step step) {
    effort_spend(&network->effort, STEPS_TO_LOG);
    ARRAY_PUSH(&network->undo->steps, step);
    bool of_junction = step.kind == ADDED_JUNCTION || step.kind == DROPPED_JUNCTION;
    network_forget_saved(network, of_junction ? KIND_JUNCTION : KIND_TRACK, step.id);
}

static uint32_t take_slot(Registry *registry, uint32_t most, Label label, Thing *thing,
                          RailError *error) {
    if (!registry_check_room(registry, most, error)) return NO_ID;
    return registry_add(registry, label, thing, error);
}

TrackId undo_add_track(Network *network, Label label, Track *built, RailError *error) {
    TrackId id = take_slot(&network->track_registry, MAX_TRACKS, label, &built->thing, error);
    if (id == NO_ID) {
        track_free_parts(built);
        return NO_ID;
    }
    if (id == network->tracks.count) ARRAY_PUSH(&network->tracks, (Track){0});
    *network_track(network, id) = *built;
    index_add_track(network, id);
    log_step(network, (Step){.kind = ADDED_TRACK, .id = id});
    return id;
}

static void hide_track(Network *network, TrackId id) {
    Track *track = network_track(network, id);
    index_remove_track(network, id);
    registry_unlist(&network->track_registry, &track->thing);
    track->lifted = true;
}

static void restore_track(Network *network, TrackId id) {
    Track *track = network_track(network, id);
    index_add_track(network, id);
    registry_relist(&network->track_registry, &track->thing, id);
    track->lifted = false;
}

static void release_track(Network *network, TrackId id) {
    Track *track = network_track(network, id);
    track_free_parts(track);
    registry_release(&network->track_registry, &track->thing, id);
    *track = (Track){0};
}

void undo_lift_track(Network *network, TrackId id) {
    hide_track(network, id);
    log_step(network, (Step){.kind = LIFTED_TRACK, .id = id});
}

static void swap_shape(Network *network, TrackId id, Track *spare) {
    index_remove_track(network, id);
    Track *track = network_track(network, id), former = *track;
    *track = *spare;
    track->thing = former.thing;
    *spare = former;
    spare->thing = (Thing){0};
    index_add_track(network, id);
}

static void free_former(Track *former) {
    track_free_parts(former);
    free(former);
}

void undo_reshape_track(Network *network, TrackId id, const Track *built) {
    Track *spare = memory_copy(built, 1, sizeof *built);
    swap_shape(network, id, spare);
    log_step(network, (Step){.kind = RESHAPED_TRACK, .id = id, .former = spare});
}

Track *network_change_rules(Network *network, TrackId id) {
    Track *track = network_track(network, id), *former = memory_new(1, sizeof *former);
    track_copy_rules(former, track);
    effort_spend(&network->effort, 4 + former->speed_ranges.count / 8);
    log_step(network, (Step){.kind = CHANGED_RULES, .id = id, .former = former});
    return track;
}

static void free_spacing(Spacing *spacing) {
    spacing_free(spacing);
    free(spacing);
}

void undo_keep_spacing(Network *network, const Spacing *former) {
    log_step(network, (Step){.kind = RESPACED, .spacing = memory_copy(former, 1, sizeof *former)});
}

bool undo_find_zones(Network *network, TrackId id, Neighbours *neighbours, TrackEffort *work,
                     RailError *error) {
    Zones *zones = &network_track(network, id)->zones;
    zones_find(network, id, neighbours, &work->effort, zones);
    if (!track_effort_check(work, error) || !zones_fit(network, zones, error)) return false;
    zones_link(network, id);
    log_step(network, (Step){.kind = LINKED_ZONES, .id = id});
    return true;
}

void undo_unlink_zones(Network *network, TrackId id) {
    zones_unlink(network, id);
    log_step(network, (Step){.kind = UNLINKED_ZONES, .id = id});
}

JunctionId undo_add_junction(Network *network, Pose pose, RailError *error) {
    Junction junction = {.pose = pose};
    JunctionId id =
        take_slot(&network->junction_registry, MAX_JUNCTIONS, (Label){0}, &junction.thing, error);
    if (id == NO_ID) return NO_ID;
    if (id == network->junctions.count) ARRAY_PUSH(&network->junctions, (Junction){0});
    *network_junction(network, id) = junction;
    log_step(network, (Step){.kind = ADDED_JUNCTION, .id = id});
    return id;
}

static void release_junction(Network *network, JunctionId id) {
    Junction *junction = network_junction(network, id);
    ARRAY_FREE(&junction->sides[0]);
    ARRAY_FREE(&junction->sides[1]);
    registry_release(&network->junction_registry, &junction->thing, id);
    *junction = (Junction){0};
}

void undo_prune_junction(Network *network, JunctionId id) {
    Junction *junction = network_junction(network, id);
    Registry *registry = &network->junction_registry;
    if (!junction_is_spare(junction) || registry_find(registry, junction->thing.id->chars) != id) {
        return;
    }
    if (junction->sides[0].count > 0) {
        undo_detach_mark(network, junction->sides[0].items->track, junction->sides[0].items->at);
    }
    registry_unlist(registry, &junction->thing);
    log_step(network, (Step){.kind = DROPPED_JUNCTION, .id = id});
}

void undo_attach_mark(Network *network, TrackId id, Mark mark) {
    marks_attach(network, id, mark);
    log_step(network, (Step){.kind = ATTACHED_MARK, .id = id, .mark = mark});
}

Mark undo_detach_mark(Network *network, TrackId id, double at) {
    Mark mark = marks_detach(network, id, at);
    log_step(network, (Step){.kind = DETACHED_MARK, .id = id, .mark = mark});
    return mark;
}

NetworkSavepoint network_savepoint(const Network *network) {
    return (NetworkSavepoint){network->undo->steps.count, network->track_registry.next_serial,
                              network->junction_registry.next_serial};
}

static void take_back(Network *network, const Step *step) {
    Registry *junctions = &network->junction_registry;
    uint32_t id = step->id;
    switch (step->kind) {
    case ADDED_TRACK:
        hide_track(network, id);
        release_track(network, id);
        break;
    case LIFTED_TRACK: restore_track(network, id); break;
    case RESHAPED_TRACK:
        swap_shape(network, id, step->former);
        free_former(step->former);
        break;
    case CHANGED_RULES:
        track_copy_rules(network_track(network, id), step->former);
        free_former(step->former);
        break;
    case RESPACED:
        spacing_swap(network, step->spacing);
        free_spacing(step->spacing);
        break;
    case LINKED_ZONES:
        zones_unlink(network, id);
        zones_free(&network_track(network, id)->zones);
        break;
    case UNLINKED_ZONES: zones_link(network, id); break;
    case ADDED_JUNCTION:
        registry_unlist(junctions, &network_junction(network, id)->thing);
        release_junction(network, id);
        break;
    case DROPPED_JUNCTION:
        registry_relist(junctions, &network_junction(network, id)->thing, id);
        break;
    case ATTACHED_MARK: marks_detach(network, id, step->mark.at); break;
    case DETACHED_MARK: marks_attach(network, id, step->mark); break;
    }
}

void network_roll_back(Network *network, NetworkSavepoint savepoint) {
    NetworkUndo *undo = network->undo;
    while (undo->steps.count > savepoint.logged) {
        take_back(network, &undo->steps.items[--undo->steps.count]);
    }
    network->track_registry.next_serial = savepoint.track_serial;
    network->junction_registry.next_serial = savepoint.junction_serial;
}

static void report(Changes *changes, Kind kind, uint32_t id, const Thing *thing, bool removed) {
    if (thing->id)
        ARRAY_PUSH(changes, (Change){kind, id, text_share(thing->id), .removed = removed});
}

void network_commit(Network *network, Changes *changes) {
    IdList tracks = {0}, junctions = {0};
    ARRAY_EACH (Step, step, &network->undo->steps) {
        uint32_t id = step->id;
        if (step->kind == ADDED_TRACK || step->kind == RESHAPED_TRACK) ARRAY_PUSH(&tracks, id);
        if (step->kind == RESHAPED_TRACK || step->kind == CHANGED_RULES) free_former(step->former);
        if (step->kind == RESPACED) free_spacing(step->spacing);
        if (step->kind == ATTACHED_MARK || step->kind == DETACHED_MARK) {
            ARRAY_PUSH(&junctions, step->mark.junction);
        } else if (step->kind == LIFTED_TRACK) {
            report(changes, KIND_TRACK, id, &network_track(network, id)->thing, true);
            release_track(network, id);
        } else if (step->kind == DROPPED_JUNCTION) {
            report(changes, KIND_JUNCTION, id, &network_junction(network, id)->thing, true);
            release_junction(network, id);
        }
    }
    network->undo->steps.count = 0;

    id_list_sort_unique(&tracks);
    id_list_sort_unique(&junctions);
    ARRAY_EACH (TrackId, id, &tracks) {
        report(changes, KIND_TRACK, *id, &network_track(network, *id)->thing, false);
    }
    ARRAY_EACH (JunctionId, id, &junctions) {
        report(changes, KIND_JUNCTION, *id, &network_junction(network, *id)->thing, false);
    }
    ARRAY_FREE(&tracks);
    ARRAY_FREE(&junctions);
}
