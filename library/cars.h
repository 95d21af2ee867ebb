/* Cars' poses, between one tick and the next. */
#pragma once

#include "core/read.h"
#include "library/switchback.h"

typedef struct {
    uint64_t serial, definition; /* tell whether a slot still holds the same cars */
    uint32_t first_bogie, bogie_count;
} PastTrain;

/* Where the trains were one tick ago. A zeroed one knows nothing. */
typedef struct {
    bool wanted;             /* cars have been read, so it is worth keeping */
    ARRAY(PastTrain) trains; /* by slot */
    ARRAY(Point) bogies;
    ARRAY(Point) scratch;
} CarHistory;

/* Call it before a tick. */
void car_history_note(CarHistory *history, const World *world);
void car_history_forget(CarHistory *history);
void car_history_free(CarHistory *history);

/* As sb_read_cars, at that share of the way from the noted tick to the present one. */
size_t cars_read(CarHistory *history, const World *world, double share, SbCar *cars,
                 size_t capacity);
