/* The worlds that are ahead of what is stored because a write of theirs failed. Whatever such a
 * world sends rests on that write, and is lost too, until it has gone back to what is stored and
 * says so. Other worlds are not touched. The store's lock covers all of this. */
#pragma once

#include "server/store/write_set.h"

typedef struct {
    char id[MAX_ID_BYTES + 1];
    bool claimed; /* the world knows, and is going back */
} Loss;

typedef ARRAY(Loss) Losses;

/* Whether the set rests on a write that was lost. */
bool losses_spoil(const Losses *losses, const WriteSet *set);
/* Adds the worlds of a set that is lost. */
void losses_add(Losses *losses, const WriteSet *set);
/* True once for each loss of that world. */
bool losses_claim(Losses *losses, const char *id);
void losses_end(Losses *losses, const char *id);
