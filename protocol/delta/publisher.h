/* What all of a world's subscribers share: when each thing last changed, and its JSON, encoded once
 * for all who ask. It only reads the world, and does nothing while nobody subscribes. */
#pragma once

#include "core/world.h"
#include "protocol/delta/forecast.h"

typedef enum { DETAIL_BOGIES, DETAIL_MOTION, DETAIL_EVENTS, DETAIL_COUNT } Detail;

/* The parts of a train that change, and are sent, apart. */
typedef enum {
    FACET_DEFINITION,
    FACET_STATUS,
    FACET_MOVEMENT,
    FACET_PATH,
    FACET_LAW,
    FACET_COUNT
} Facet;

/* Trains by their latest change, so that any subscriber finds just those that are new to it. */
typedef enum {
    BY_STATUS,   /* or definition */
    BY_MOVEMENT, /* for the bogies detail */
    BY_FORECAST, /* for the motion detail */
    RECENCY_COUNT,
} Recency;

/* Where some JSON lies in the publisher's `fragments`. Good for one edition. */
typedef struct {
    uint64_t edition;
    size_t offset, length;
} Fragment;

typedef ARRAY(Fragment) Fragments;

typedef struct {
    uint64_t edition; /* 0 if the train is not on this list */
    TrainId older, newer;
} RecencyLink;

typedef struct {
    double odometer;
    uint64_t changed_in[FACET_COUNT]; /* editions */
    uint64_t serial;                  /* 0 until the slot's train has been seen */
    TrainRevisions seen;
    bool stored, explained;    /* it had a `depot`, and that or a `why` */
    uint64_t standing_edition; /* in which those last changed */

    RecencyLink links[RECENCY_COUNT];
    Outlook *outlook; /* once it has been driven; other trains can change that */
} TrainView;

typedef struct {
    bool paused;
    double speed;
} ShownClock;

typedef ARRAY(Text *) NameList;

typedef struct Publisher {
    const World *world;
    ShownClock clock;
    ARRAY(struct Subscriber *) subscribers;
    uint32_t watching[DETAIL_COUNT], watching_positions;

    uint64_t edition;  /* rises at each refresh that follows a tick or an edit */
    uint64_t revision; /* the world's, at that refresh */
    bool still;        /* likewise */
    bool stale;        /* there has been an edit since */
    bool forecasts_stale;
    uint64_t reviewed_tick, stamps_seen; /* when its trains were last looked at */

    /* Edits that some subscriber has yet to see. They are numbered from the first ever. */
    Changes edits; /* only a removal keeps its name */
    uint64_t first_edit;
    uint32_t trim_at;

    ARRAY(TrainView) trains;   /* by id */
    ARRAY(Forecast) forecasts; /* likewise, once the motion detail has been watched */
    /* Each train's latest edition as the motion detail sees it. Every region reads this every
     * tick, so it is kept apart from the views, where it fits in the cache. */
    ARRAY(uint64_t) motion_editions;
    TrainId newest[RECENCY_COUNT];
    double travel; /* no train rolls further than this grows */

    Buffer fragments;
    Fragments fixed_fragments[KIND_TRAIN];  /* by kind and slot */
    Fragments facet_fragments[FACET_COUNT]; /* by facet and train */

    /* For the subscriber whose delta is being built. */
    struct {
        Buffer part, spare;
        IdList edited, stale_meta, dropped, candidates, entered, left, found;
        NameList gone;
        PieceRefs pieces;
    } scratch;
} Publisher;

void publisher_init(Publisher *publisher, const World *world);
/* Also what the last subscriber calls as it leaves. The publisher can be used again. */
void publisher_free(Publisher *publisher);

void publisher_note_changes(Publisher *publisher, const Changes *changes);

static inline uint64_t publisher_edit_count(const Publisher *publisher) {
    return publisher->first_edit + publisher->edits.count;
}

/* Catches up with the world. The first subscriber after a tick pays; for the rest it is free. */
void publisher_refresh(Publisher *publisher);

/* Each appends members to an open object. The first is for all kinds but trains. */
void publisher_write_thing(Publisher *publisher, Buffer *out, Kind kind, uint32_t slot);
void publisher_write_facet(Publisher *publisher, Buffer *out, TrainId id, Facet facet);
