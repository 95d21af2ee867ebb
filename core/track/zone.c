#include "core/track/zone.h"

#include <math.h>

Zone zone_make(const Band *bands, uint32_t count, TrackId other, bool seam) {
    Interval a = bands->a, b = bands->b;
    Bands *copy = memory_new(1, sizeof *copy + count * sizeof *bands);
    copy->shares = 1;
    copy->count = count;
    for (uint32_t i = 0; i < count; i++) {
        copy->items[i] = bands[i];
        a = interval_hull(a, bands[i].a);
        b = interval_hull(b, bands[i].b);
    }
    return (Zone){.from = a.from,
                  .to = a.to,
                  .other_from = b.from,
                  .other_to = b.to,
                  .bands = copy,
                  .other = other,
                  .seam = seam};
}

Zone zone_mirrored(const Zone *zone, TrackId owner) {
    zone->bands->shares++;
    return (Zone){.from = zone->other_from,
                  .to = zone->other_to,
                  .other_from = zone->from,
                  .other_to = zone->to,
                  .bands = zone->bands,
                  .other = owner,
                  .mirrored = !zone->mirrored,
                  .seam = zone->seam};
}

void zone_release(const Zone *zone) {
    if (--zone->bands->shares == 0) free(zone->bands);
}

void zones_free(Zones *zones) {
    ARRAY_EACH (const Zone, zone, zones) zone_release(zone);
    ARRAY_FREE(zones);
}

static int compare_keys(const double keys[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (keys[i][0] != keys[i][1]) return keys[i][0] < keys[i][1] ? -1 : 1;
    }
    return 0;
}

static int compare_bands(const Band *x, const Band *y) {
    const double keys[][2] = {
        {x->a.from, y->a.from}, {x->a.to, y->a.to},     {x->b.from, y->b.from}, {x->b.to, y->b.to},
        {x->weight, y->weight}, {x->centre, y->centre}, {x->width, y->width}};
    return compare_keys(keys, COUNT_OF(keys));
}

int zones_compare(const void *left, const void *right) {
    const Zone *a = left, *b = right;
    if (a->from != b->from) return a->from < b->from ? -1 : 1;
    const double keys[][2] = {{a->other, b->other},
                              {a->other_from, b->other_from},
                              {a->to, b->to},
                              {a->other_to, b->other_to},
                              {a->seam, b->seam},
                              {a->mirrored, b->mirrored},
                              {a->bands->count, b->bands->count}};
    int order = compare_keys(keys, COUNT_OF(keys));
    for (uint32_t i = 0; order == 0 && i < a->bands->count; i++)
        order = compare_bands(&a->bands->items[i], &b->bands->items[i]);
    return order;
}

bool zone_fouls(const Zone *zone, Interval own, Interval *other) {
    *other = (Interval){INFINITY, -INFINITY};
    ARRAY_EACH (const Band, band, zone->bands) {
        Interval part;
        if (zone_band_fouls(zone, band, own, &part)) *other = interval_hull(*other, part);
    }
    return other->from <= other->to;
}
