/* What all of a world's subscribers share: when each thing last changed, and its JSON, encoded once
 * for all who ask. It only reads the world, and does nothing while nobody subscribes. */
#pragma once

#include "core/world.h"
#include "protocol/delta/editions.h"
#include "protocol/delta/forecast.h"
#include "protocol/state/stencil.h"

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

/* Where some JSON lies in the publisher's `fragments`. Good for one edition. */
typedef struct {
    uint64_t edition;
    size_t offset, length;
} Fragment;

typedef ARRAY(Fragment) Fragments;

typedef struct {
    TrainProgress progress;
    Stencil *stencil; /* once it is needed, while the train only rolls on */
    uint64_t serial;  /* 0 until the slot's train has been seen */
    TrainRevisions seen;
    uint64_t changed_in[FACET_COUNT]; /* editions */
    bool rolling_on; /* it has only rolled since the edition before, so it is worth a stencil */
    bool stored, explained;    /* it had a `depot`, and that or a `why` */
    uint64_t standing_edition; /* in which those last changed */
    Outlook *outlook;          /* once it has been driven; other trains can change that */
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

    ARRAY(TrainView) trains;    /* by id */
    ARRAY(Forecast) forecasts;  /* likewise, once the motion detail has been watched */
    Editions status_editions;   /* of definition or status */
    Editions movement_editions; /* for the bogies detail */
    Editions motion_editions;   /* of anything that the motion detail has */
    double travel;              /* no train rolls further than this grows */

    Buffer fragments;
    Fragments fixed_fragments[KIND_TRAIN];  /* by kind and slot */
    Fragments facet_fragments[FACET_COUNT]; /* by facet and train */
    Fragments stencil_fragments;            /* by train */

    /* For the subscriber whose delta is being built. */
    struct {
        Buffer part, spare;
        IdList edited, stale_meta, dropped, candidates, entered, left, found, changed;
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

/* Whether the train has a stencil. If it is rolling on, one is cut. */
static inline bool publisher_ready_stencil(Publisher *publisher, TrainId id) {
    TrainView *view = &publisher->trains.items[id];
    if (view->stencil == NULL && view->rolling_on)
        view->stencil = stencil_cut(publisher->world, id);
    return view->stencil != NULL;
}

/* Appends the train's name and its movement, to an item that has been begun. */
void publisher_write_stencil(Publisher *publisher, Buffer *out, TrainId id);
