/* The inside of a world, for the core and its tests. */
#pragma once

#include "core/railway.h"
#include "core/run/waiting_list.h"
#include "core/world.h"

typedef struct Planner Planner;
typedef struct Dispatcher Dispatcher;
typedef struct EditLog EditLog;

struct World {
    Railway railway;
    Planner *planner;
    Dispatcher *dispatcher;
    EditLog *edits;
    WaitingList waiting_list; /* working memory */
    /* See world_changes. What ticks do to trains is in `Train.changed`. */
    Changes changes;
    bool still; /* no tick will change anything but the clock before the next edit */
};

/* Ends a tick or a commit: adds the aspects and blades that it has changed to `changes`. */
void world_list_lineside_changes(World *world);
