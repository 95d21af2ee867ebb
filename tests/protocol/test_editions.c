#include <criterion/criterion.h>

#include "core/base/hash.h"
#include "protocol/delta/editions.h"

Test(editions, a_list_has_just_the_trains_that_changed_since) {
    enum { MOST_TRAINS = 5 * EDITIONS_BLOCK };
    uint64_t random = 4, changed_in[MOST_TRAINS] = {0};
    Editions editions = {0};
    IdList list = {0};
    editions_list(&editions, 0, &list);
    cr_assert_eq(list.count, 0);
    for (uint32_t count = 1; count <= MOST_TRAINS; count++) {
        uint64_t edition = count;
        editions_grow(&editions, count);
        for (uint32_t left = random_below(&random, 4); left > 0; left--) {
            TrainId id = random_below(&random, 2) ? count - 1 : random_below(&random, count);
            editions_note(&editions, id, changed_in[id] = edition);
        }
        for (uint64_t since = 0; since <= edition; since++) {
            editions_list(&editions, since, &list);
            TrainId wanted[MOST_TRAINS];
            uint32_t wanted_count = 0;
            for (TrainId id = 0; id < count; id++) {
                if (changed_in[id] > since) wanted[wanted_count++] = id;
            }
            cr_assert(list.count == wanted_count &&
                      memcmp(list.items, wanted, wanted_count * sizeof *wanted) == 0);
        }
    }
    editions_free(&editions);
    ARRAY_FREE(&list);
}
