/* The tracks of a world and the junctions between them. It knows nothing of trains. */
#pragma once

#include "core/base/record_cache.h"
#include "core/track/effort.h"
#include "core/track/track.h"

#define MIN_SPACING 0.1

/* A way out of a junction, as far as the next one. These are the edges that routes follow: a train
 * that comes in by one side leaves by a leg of the other, so a sharp turn cannot be expressed. */
typedef struct {
    TrackId track;
    Direction direction; /* away from the junction */
    double at, end_at;
    JunctionId end_junction;
    uint8_t
        end_side; /* the side that a train leaves `end_junction` by, if it carries straight on */
    bool locked;  /* the other legs of its side are closed */
} Leg;

typedef ARRAY(Leg) Legs;

typedef struct {
    Thing thing;
    Pose pose;
    /* Legs of side 1 leave along the heading, and those of side 0 against it. Each side is in the
     * order of its tracks' serials, then of `at`. */
    Legs sides[2];
} Junction;

static inline bool junction_is_turnout(const Junction *junction) {
    return junction->sides[0].count + junction->sides[1].count >= 3;
}

/* The leg of each side that a turnout's blades connect, as an index. */
typedef struct {
    uint8_t legs[2];
} Blades;

static inline uint8_t mark_exit_side(const Mark *mark, Direction direction) {
    return direction == FORWARD ? mark->forward_side : !mark->forward_side;
}

typedef struct {
    Label label;
    Pose start;
    const PieceShape *pieces;
    uint32_t piece_count;
    double speed_limit; /* 0 for none */
    bool one_way;
    Direction preferred; /* or 0 */
} TrackDef;

/* A thing that was made, changed or removed. The list that holds it holds a share of `name`. */
typedef struct {
    Kind kind;
    uint32_t id; /* for a removed thing, the slot that it had */
    Text *name;
    bool removed;
    bool meta_replaced; /* it had `meta`, and now has other or none */
    bool blades_only;   /* nothing else of the junction has changed */
} Change;

typedef ARRAY(Change) Changes;

typedef struct {
    TrackId track;
    uint32_t piece;
} PieceRef;

typedef ARRAY(PieceRef) PieceRefs;

typedef struct NetworkIndex NetworkIndex;
typedef struct NetworkUndo NetworkUndo;

typedef struct {
    Registry track_registry, junction_registry;
    ARRAY(Track) tracks;       /* by id; `thing.id` is NULL in an empty slot */
    ARRAY(Junction) junctions; /* likewise */
    double clearance, headroom;
    uint32_t locked_legs;
    NetworkIndex *index;
    NetworkUndo *undo;
    /* What the edits under way may still spend. Only finding zones stops when it runs out. */
    Effort effort;
    RecordCache saved_tracks, saved_junctions;
} Network;

/* Clearance 3 and headroom 5. */
void network_init(Network *network);
void network_free(Network *network);

/* Pointers last until the next edit. */
static inline Track *network_track(const Network *network, TrackId id) {
    return &network->tracks.items[id];
}

static inline Junction *network_junction(const Network *network, JunctionId id) {
    return &network->junctions.items[id];
}

/* Edits. All are logged until network_commit, and can be rolled back to any
 * savepoint, exactly: serials, slots and the order of legs and zones included. A removed track
 * keeps its slot and its pieces, marked `lifted`, until the commit. A refusal changes nothing. */

typedef struct {
    uint32_t logged;
    uint64_t track_serial, junction_serial;
} NetworkSavepoint;

/* Checks the whole definition, lays the track, joins it and finds its conflict zones. */
bool network_lay(Network *network, const TrackDef *def, TrackId *laid, RailError *error);
void network_remove(Network *network, TrackId id);
NetworkSavepoint network_savepoint(const Network *network);
void network_roll_back(Network *network, NetworkSavepoint savepoint);
/* Empties the log, and appends to `changes` each track and junction that it touched, with every
 * removal before anything that reuses its name. A track that only gained or lost a mark is not
 * listed; the junction is. */
void network_commit(Network *network, Changes *changes);

/* Where the two sides of a cut went. Either may be NO_ID, if nothing is left there. */
typedef struct {
    TrackId before; /* [0, gap.from]: keeps the slot, the name and the distances */
    TrackId after;  /* [gap.to, length], with distances less gap.to; in the old slot if alone */
} Cut;

/* Lifts `gap` from a track, which must leave something. Junctions on the rest stay as they are.
 * `after_id` names the far part if both remain, and may be NULL. */
bool network_cut(Network *network, TrackId id, Interval gap, const char *after_id, Cut *cut,
                 RailError *error);
/* Finds every zone again. Values below 0.1 act as 0.1, since joins may have gaps. */
bool network_set_spacing(Network *network, double clearance, double headroom, RailError *error);
/* Logs the rules of a track (see track_copy_rules), and returns it to have them changed. */
Track *network_change_rules(Network *network, TrackId id);
/* Sets the limit over a part of a track, or clears it there if `limit` is 0. */
bool network_set_speed_range(Network *network, TrackId id, SpeedRange range, RailError *error);

/* Queries. None depends on the order in which edits were made and undone. */

/* Ample for network_set_spacing, unless the new spacing makes many more zones. */
int64_t network_steps_to_respace(const Network *network);
/* The pose of a train at `place`, heading its way. */
Pose network_pose(const Network *network, Place place);
/* Sets `found` to the pieces whose bounds meet the box, by track id and then piece. */
void network_pieces_in(const Network *network, Box box, PieceRefs *found);
/* The nearest place in plan, no further than `within`; the older track wins a tie. */
bool network_nearest(const Network *network, double x, double y, double within, Place *place,
                     double *distance);

/* Stores the spacing, tracks, marks and junctions; all else is derived. Reads into a new network,
 * which after a fault is fit only to be freed. */
void network_code(Network *network, Codec *codec);
/* Call for a track or junction whose record changes. The undo logs and edit_note do. */
void network_forget_saved(Network *network, Kind kind, uint32_t id);
/* Recomputes, slowly, what edits maintain. NULL, or the rule that is broken. */
const char *network_validate(const Network *network);
