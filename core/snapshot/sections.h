/* The parts of a snapshot. Each is stored as its tag, its length and its records. */
#pragma once

#include "core/world_state.h"

typedef enum {
    SECTION_LASTING, /* what players made, and where trains are */
    SECTION_HISTORY, /* lasts too, but decides nothing, so it is not hashed */
    SECTION_WORKING, /* dropped under another version of the simulation */
} SectionKind;

typedef struct {
    uint8_t tag; /* for good; from FIRST_WORKING_TAG on for working state */
    SectionKind kind;
    void (*code)(World *world, Codec *codec);
    /* If set and true, the section is left out. One added after a release needs this. */
    bool (*is_empty)(const World *world);
    bool cached; /* it uses a RecordCache */
} Section;

enum { FIRST_WORKING_TAG = 128 };

/* Whether the caches give what encoding afresh would. */
bool sections_caches_hold(World *world);

/* About how many bytes the trains' positions and working state take, from a sample. */
size_t sections_estimate_trains(World *world);

/* In the order in which they are stored, working state last. NULL past the end. */
const Section *section_at(uint32_t index);
