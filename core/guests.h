/* Whom each owner lets onto their track, where the world's access is by owner. */
#pragma once

#include "core/base/array.h"
#include "core/base/codec.h"

typedef struct {
    Text *host;
    ARRAY(Text *) guests; /* ascending */
} GuestList;

/* Ascending by host. None is empty. A zeroed one has no lists. */
typedef ARRAY(GuestList) GuestLists;

/* Whether `host`'s track is open to `visitor`. NULL is no owner: such track is everyone's, and such
 * a train goes anywhere. */
bool guests_admit(const GuestLists *lists, const Text *host, const char *visitor);

/* Sorts the names, and drops repeats. */
GuestList guest_list_make(const char *host, const char *const *guests, uint32_t count);
void guest_list_free(GuestList *list);
/* Puts `list` in place of its host's, and leaves that in `list`. Either may be empty. */
void guests_swap(GuestLists *lists, GuestList *list);

void guests_free(GuestLists *lists);
void guests_code(GuestLists *lists, Codec *codec);
