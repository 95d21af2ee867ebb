/* A conflict zone: an unbroken stretch of one track that is too near an unbroken stretch of
 * another. Its bands say which places conflict with which. The other track holds the same zone with
 * the roles swapped, and the two share their bands. A track that meets itself holds both. */
#pragma once

#include "core/base/array.h"
#include "core/base/ids.h"
#include "core/track/band.h"

/* A longer run of bands is several zones, so that looking through one is never slow. */
enum { MAX_BANDS_A_ZONE = 32 };

typedef struct {
    uint32_t shares, count;
    Band items[];
} Bands;

typedef struct {
    double from, to;
    double furthest_to; /* the highest `to` of this and all earlier zones */
    double other_from, other_to;
    Bands *bands;
    TrackId other;
    bool mirrored; /* this track is the second of its bands */
    /* The tracks are near only because one carries on from the other's end, so a train standing
     * here fouls no line but its own. */
    bool seam;
} Zone;

/* Holds a share of each zone's bands. */
typedef ARRAY(Zone) Zones;

/* The zone of the bands' first track. It copies them. */
Zone zone_make(const Band *bands, uint32_t count, TrackId other, bool seam);
/* The zone as its other track holds it, with a share of its own. `owner` holds this one. */
Zone zone_mirrored(const Zone *zone, TrackId owner);
void zone_release(const Zone *zone);
void zones_free(Zones *zones);
/* The order of a track's zones, for qsort: by `from`, and then by all else. */
int zones_compare(const void *left, const void *right);

/* The part of the other track that may conflict with `own`, as one interval. */
bool zone_fouls(const Zone *zone, Interval own, Interval *other);

/* The part of the other track that may conflict with `own` in one of the zone's bands. */
static inline bool zone_band_fouls(const Zone *zone, const Band *band, Interval own,
                                   Interval *other) {
    return zone->mirrored ? band_a_for(band, own, other) : band_b_for(band, own, other);
}

/* Likewise, the part of this track that may conflict with `other`. */
static inline bool zone_band_fouled_by(const Zone *zone, const Band *band, Interval other,
                                       Interval *own) {
    return zone->mirrored ? band_b_for(band, other, own) : band_a_for(band, other, own);
}
