/* Prints a digest of busy worlds that are edited, or shunted in, as they run. Given a file, it
 * compares the two. */
#include <inttypes.h>
#include <stdio.h>

#include "tests/support/layout.h"
#include "tests/support/meddle.h"
#include "tests/support/region.h"
#include "tests/support/shunt.h"

static uint64_t play(RegionKind kind, uint64_t seed) {
    World *world = region_create(kind, seed, 10);
    uint64_t random = seed, digest = 0;
    for (int edit = 0; edit < 50; edit++) {
        for (int tick = 0; tick < 300; tick++) world_step(world);
        (seed < REGION_KINDS ? meddle : shunt)(world, &random);
        digest = hash_mix(digest + world_hash(world));
    }
    world_destroy(world);
    return digest;
}

int main(int count, char **arguments) {
    uint64_t digest = 0;
    for (uint64_t seed = 0; seed < 2 * (uint64_t)REGION_KINDS; seed++) {
        digest = hash_mix(digest + play((RegionKind)(seed % REGION_KINDS), seed));
    }
    char found[64], expected[64] = "";
    snprintf(found, sizeof found, "simulation %d: %016" PRIx64 "\n", SIMULATION_VERSION, digest);
    fputs(found, stdout);
    if (count < 2) return 0;

    FILE *file = fopen(arguments[1], "r");
    bool same = file && fgets(expected, sizeof expected, file) && strcmp(found, expected) == 0;
    if (file) fclose(file);
    if (same) return 0;
    fprintf(stderr,
            "%s holds %s\nIf trains are meant to behave differently now, raise SIMULATION_VERSION "
            "and run tests/golden/check --rewrite.\n",
            arguments[1], expected);
    return 1;
}
