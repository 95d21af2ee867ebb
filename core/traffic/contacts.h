/* Finds the trains that have booked track too near a way. Nothing here changes anything. */
#pragma once

#include "core/traffic/reservations.h"

/* A part of each train's path. */
typedef enum {
    LAYER_COMMITTED, /* tail to braking point: nothing may ever be put here */
    LAYER_PRIOR,     /* claimed, or booked with a turn before the query's */
    LAYER_LATER,     /* past the braking point, and booked with a turn after the query's */
    LAYER_BOOKED,    /* tail to the end of the bookings */
    LAYER_PASSING,   /* of that, what the train is booked to leave again */
    LAYER_RESTING,   /* and where it is booked to stay */
    LAYER_PARKED,    /* under a parked train */
} Layer;

typedef struct {
    Layer layer;
    TrainId self; /* is left out */
    uint64_t turn;
    /* The stretch is a body, so whatever is just behind it counts too. Else it is a way ahead. */
    bool body;
    bool own_rails; /* other lines that come too near do not count */
} ReservationQuery;

typedef struct {
    TrainId train;
    double s;       /* where the stretch first comes too near */
    double their_s; /* on that train's path: the contact lasts at least until its tail is here */
} Contact;

/* The first contact along the stretch. Its train is NO_ID if there is none. */
Contact reservations_nearest(const Railway *railway, ReservationQuery query, Way way, double from_s,
                             double to_s);
/* How many trains are near the stretch, counting no further than a handful. */
uint32_t reservations_count_near(const Railway *railway, ReservationQuery query, Way way,
                                 double from_s, double to_s);

typedef ARRAY(Contact) Contacts;

/* Appends a contact for each train near the stretch, by train: the first that it comes to. */
void reservations_near(const Railway *railway, ReservationQuery query, Way way, double from_s,
                       double to_s, Contacts *contacts);
/* Appends each train whose part of the layer lies on that part of a track, perhaps many times. */
void reservations_on(const Railway *railway, Layer layer, TrackId id, Interval part,
                     IdList *trains);

typedef enum {
    HEADING_ALONG,   /* on the same rails, the same way */
    HEADING_AGAINST, /* on the same rails, the other way */
    HEADING_ACROSS,  /* on other rails that come too near */
} Heading;

/* A part of a span, and the part of another train's booked path that conflicts with it. */
typedef struct {
    TrainId train;
    Heading heading;
    bool resting; /* the train is booked to stay there */
    double from_s, to_s;
    double their_from_s, their_to_s;
    double their_span_s; /* tells one visit of that train from another */
} Overlap;

typedef ARRAY(Overlap) Overlaps;

/* Sets `overlaps` to those of other trains with the span, in an order that history does not affect.
 * `layer` is LAYER_BOOKED for all of them, or LAYER_RESTING. */
void reservations_overlaps(const Railway *railway, TrainId self, Layer layer, const Span *span,
                           Overlaps *overlaps);

/* Whether a stretch of a way comes too near any of the other spans, on any track. */
bool stretch_fouls(const Network *network, Way way, double from_s, double to_s, Way others);
