/* What is stored of a world besides its snapshot and its journal. */
#pragma once

#include "core/base/limits.h"
#include "protocol/image.h"

enum { MAX_URL_BYTES = 255 };

/* Whether this server is the one that runs the world. See server/store/handover.h. */
typedef enum { HANDOVER_HERE, HANDOVER_ARRIVING, HANDOVER_LEAVING, HANDOVER_GONE } HandoverState;

typedef struct {
    HandoverState state;
    char ticket[MAX_ID_BYTES + 1]; /* of the latest move, or empty */
    bool received;                 /* arriving, and its copy has come */
    /* Where it comes from, or where it goes. */
    char url[MAX_URL_BYTES + 1], world[MAX_ID_BYTES + 1];
} Handover;

typedef struct {
    uint64_t tick;
    StoredClock clock;
    Handover handover;
} WorldHeader;

void world_header_code(WorldHeader *header, Codec *codec);
