/* Finds the trains that have booked track near a way. A reservation records a booked stretch of a
 * train's path. Which part of it lies under the train, or is claimed, follows from the train's own
 * distances, so reservations change only when a train books or its tail leaves one. */
#pragma once

#include "core/railway.h"

/* A part of each train's path. */
typedef enum {
    LAYER_COMMITTED, /* tail to braking point: nothing may ever be put here */
    LAYER_PRIOR,     /* claimed, or booked with a number below the query's */
    LAYER_LATER,     /* past the braking point, and booked with a number above the query's */
    LAYER_BOOKED,    /* tail to the end of the bookings */
    LAYER_RESTING,   /* where the train will stand once it has run them all */
    LAYER_PARKED,    /* under a parked train */
} Layer;

typedef struct {
    Layer layer;
    TrainId self; /* is left out */
    uint64_t number;
    /* The stretch is a body, so whatever is just behind it counts too. Else it is a way ahead. */
    bool body;
} ReservationQuery;

typedef struct {
    TrainId train;
    double s;                /* where the stretch first comes too near */
    bool following, opposed; /* the train is on the same rails, facing this way or the other */
    double their_s; /* on that train's path: the contact lasts at least until its tail is here */
} Contact;

typedef ARRAY(Contact) Contacts;

Reservations *reservations_create(void);
void reservations_destroy(Reservations *reservations);

/* Records a stretch of the train's path, which must follow on from its other reservations. */
void reservations_add(Railway *railway, Train *train, double from_s, double to_s, uint64_t number);
/* Makes the train's reservations afresh from its body and its bookings. */
void reservations_renew(Railway *railway, Train *train);
/* Drops those that end by `s`. Returns where the next one ends. */
double reservations_drop_behind(Railway *railway, Train *train, double s);
/* Call when the train has parked or set off. */
void reservations_note_parking(Reservations *reservations, const Train *train);
/* Call when a track with no reservations on it goes or changes its length. */
void reservations_forget_track(Reservations *reservations, TrackId track);

/* One contact for each train near the stretch, nearest first. Valid until the next call. */
const Contacts *reservations_near(const Railway *railway, ReservationQuery query, Way way,
                                  double from_s, double to_s);
/* Appends each train whose part of the layer lies on that part of a track, perhaps many times. */
void reservations_on(const Railway *railway, Layer layer, TrackId id, Interval part,
                     IdList *trains);

/* Where `span` first comes too near `other`, a span on any track, or INFINITY. */
double span_contact_s(const Network *network, const Span *span, const Span *other);

/* Whether the train's reservations cover exactly its body and its bookings. */
bool reservations_match(const Railway *railway, const Train *train);
