/* Stops, and the stations that group them. */
#pragma once

#include "core/track/span.h"
#include "core/train/schedule.h"

typedef struct {
    Thing thing;
    TrackId track;
    double at, length;
    Text *station; /* may be NULL */
    bool depot;    /* a train that halts here for an order leaves the track */
    bool limited;
    uint32_t limit; /* if `limited`, how many trains may be bound for it at once */
    bool over_joins;
    bool lifted; /* removed by an edit that is not yet committed */
    Spans spans; /* from 0 to `length`, passing its centre in the track's forward direction */
    uint64_t departure_tick; /* of the last train to leave, plus 1; 0 if none has */
} Stop;

typedef struct {
    Label label;
    TrackId track;
    double at;
    double length; /* negative for the longest that fits */
    const char *station;
    bool over_joins; /* it may run on past the track's ends, across plain joins */
    bool depot, limited;
    uint32_t limit;
} StopDef;

typedef struct {
    Registry registry;
    ARRAY(Stop) all;         /* by id; `thing.id` is NULL in an empty slot */
    ARRAY(IdList) by_track;  /* the stops that lie on each track, ascending */
    Names station_names;     /* to an index in `platforms` */
    ARRAY(IdList) platforms; /* ascending */
    IdList spare_platform_lists;
} Stops;

void stops_init(Stops *stops);
void stops_free(Stops *stops);

static inline Stop *stops_get(const Stops *stops, StopId id) {
    return &stops->all.items[id];
}

/* Never NULL; empty if there are none. Valid until the next edit. */
const IdList *stops_on_track(const Stops *stops, TrackId track);
const IdList *stops_of_station(const Stops *stops, const char *station);
/* That owner's platforms of the station, or if there are none, anyone's. `owner` may be NULL. */
const IdList *stops_of_station_for(const Stops *stops, const Text *station, const Text *owner);

/* The stops that an order names. `single` is where a list of one is kept. */
IdList stops_of_order(const Stops *stops, const Order *order, const Text *owner, StopId *single);
bool stop_serves(const Stop *stop, const Order *order);

bool stops_add(Stops *stops, const Network *network, const StopDef *def, StopId *added,
               RailError *error);
/* Whether its spans lie on track, and agree with its centre and length. */
bool stop_is_valid(const Stop *stop, const Network *network);
/* Makes its spans afresh from its centre, which must be on a living track. It may get shorter. */
void stops_lay_again(Stops *stops, const Network *network, StopId id);
/* Removal has two steps, so that the first can be undone by stops_relist. */
void stops_unlist(Stops *stops, StopId id);
void stops_relist(Stops *stops, StopId id);
void stops_release(Stops *stops, StopId id);

/* Shares nothing with the original but texts. */
Stop stop_copy(const Stop *stop);
/* Frees its Thing too. */
void stop_free(Stop *stop);

/* NULL takes it out of its station. */
void stops_set_station(Stops *stops, StopId id, const char *station);

/* Sets `spans` to what the head of a train runs over as it comes to a halt at the stop, going
 * `direction` at its centre, which is half way along them. */
void stop_approach(const Stop *stop, Direction direction, double train_length, Spans *spans);

void stops_code(Stops *stops, const Network *network, Codec *codec);
