/* One track: its pieces, the junctions along it, and where it comes too near to other track. */
#pragma once

#include "core/base/registry.h"
#include "core/track/piece.h"
#include "core/track/tolerances.h"
#include "core/track/zone.h"

/* Usable as a factor: `at + direction * distance`. */
typedef enum { BACKWARD = -1, FORWARD = 1 } Direction;

static inline Direction opposite(Direction direction) {
    return direction == FORWARD ? BACKWARD : FORWARD;
}

typedef struct {
    TrackId track;
    Direction direction;
    double at;
} Place;

/* A junction's place on a track. Both ends always have one. */
typedef struct {
    double at;
    JunctionId junction;
    uint8_t forward_side; /* the junction's side that a train going forward here leaves by */
    uint8_t locks;        /* a lock_bit for each of its legs that the junction is locked to */
} Mark;

static inline uint8_t lock_bit(Direction leg) {
    return leg == FORWARD ? 1 : 2;
}

typedef ARRAY(Mark) Marks;

typedef struct {
    double from, to, limit;
} SpeedRange;

typedef ARRAY(SpeedRange) SpeedRanges;
typedef ARRAY(Text *) Classes;

typedef struct {
    Thing thing;
    uint64_t parent_serial; /* of the track as it was laid, if this part was cut from it; else 0 */
    double length;
    double tightest_radius; /* INFINITY if it is straight throughout */
    /* Places on this track conflict if they are less than this apart along it; zones cover any
     * that are further apart. It is the clearance on a straight, and a little more with curves. */
    double reach;
    uint32_t zones_caused; /* in bands, with itself and older tracks, when they were last found */
    double speed_limit;    /* 0 for none */
    Direction preferred;   /* the way that trains should go, or 0 */
    bool restricted;       /* only trains of `classes` may use it */
    bool one_way;
    bool lifted; /* removed by an edit that is not yet committed */
    ARRAY(Piece) pieces;
    Marks marks; /* strictly ascending */
    Zones zones; /* by `from`; ties in an order that history does not affect */
    Classes classes;
    SpeedRanges speed_ranges; /* ascending and disjoint; the lower of the two limits holds */
    IdList leaves;            /* of its pieces, in the network's index */
} Track;

/* Lower for track that was laid earlier. Lifting a part of a track leaves the rest as old. */
static inline uint64_t track_seniority(const Track *track) {
    return track->parent_serial ? track->parent_serial : track->thing.serial;
}

/* Replaces the rules of `to`: all that says which trains may use it, and how. */
void track_copy_rules(Track *to, const Track *from);

/* The piece that holds `at`: the later one at a boundary, and the nearest beyond an end. */
uint32_t track_piece_index(const Track *track, double at);

/* Whether track_piece_index would give that index, which may be any number. */
static inline bool track_piece_holds(const Track *track, uint32_t index, double at) {
    const Piece *pieces = track->pieces.items;
    uint32_t count = track->pieces.count;
    return index < count && (index == 0 || pieces[index].start_at <= at) &&
           (index + 1 == count || pieces[index + 1].start_at > at);
}

/* track_piece_index, but sooner if it is `guess` or beside it. Any guess will do. */
static inline uint32_t track_piece_index_near(const Track *track, double at, uint32_t guess) {
    if (track_piece_holds(track, guess, at)) return guess;
    if (track_piece_holds(track, guess - 1, at)) return guess - 1;
    if (track_piece_holds(track, guess + 1, at)) return guess + 1;
    return track_piece_index(track, at);
}

/* Beyond an end these extend the end piece. The heading is the forward one. */
Point track_point(const Track *track, double at);
Pose track_pose(const Track *track, double at);

/* The piece by which a train going that way leaves the track. */
static inline const Piece *track_end_piece(const Track *track, Direction outwards) {
    return &track->pieces.items[outwards == FORWARD ? track->pieces.count - 1 : 0];
}

/* Refuses a distance that is off the track, with the path "at". */
bool track_check_at(const Track *track, double at, RailError *error);
/* Refuses a part that is empty or not within the track, with the path "from" or "to". */
bool track_check_part(const Track *track, Interval part, RailError *error);

/* Whether that part of the track reaches into the box. */
bool track_reaches(const Track *track, Interval part, Box box);

/* The first mark whose `at` is not below the given one; the count of marks if there is none. */
uint32_t track_first_mark(const Track *track, double at);
/* No zone before the returned index reaches `at`. Scan on until `from` is past what you need. */
uint32_t track_first_zone(const Track *track, double at);

static inline bool track_allows(const Track *track, Direction direction) {
    return direction == FORWARD || !track->one_way;
}

/* Shares the texts. NULL opens the track to every class. */
void track_set_classes(Track *track, const Classes *classes);

/* `train_class` may be NULL. */
static inline bool track_admits(const Track *track, const Text *train_class) {
    if (!track->restricted) return true;
    ARRAY_EACH (Text *const, name, &track->classes) {
        if (text_equal(*name, train_class)) return true;
    }
    return false;
}
