/* What every kind of thing has in common: a name, a slot and a birth order. */
#pragma once

#include "core/base/codec.h"
#include "core/base/error.h"
#include "core/base/heap.h"
#include "core/base/names.h"

typedef enum { KIND_TRACK, KIND_JUNCTION, KIND_STOP, KIND_SIGNAL, KIND_TRAIN, KIND_COUNT } Kind;

/* One number for a thing of any kind, as the key of a table. */
static inline uint64_t thing_key(Kind kind, uint32_t slot) {
    return (uint64_t)kind << 32 | slot;
}

/* What a command says of a new thing. Any member may be NULL; a NULL id is made up. */
typedef struct {
    const char *id, *owner;
    const char *meta; /* opaque here */
} Label;

typedef struct {
    Text *id; /* NULL while the slot is empty */
    Text *owner, *meta;
    uint64_t serial; /* birth order within its kind, never reused */
} Thing;

/* A new thing takes the lowest empty slot, so the living things alone decide the next one. */
typedef struct {
    const char *noun;   /* for messages */
    const char *prefix; /* of made-up ids */
    Names names;
    Heap empty_slots;
    uint32_t slot_count; /* every id is below this */
    uint64_t next_serial;
} Registry;

/* Fills `thing` and returns its slot, or NO_ID with RAIL_ALREADY_EXISTS. */
uint32_t registry_add(Registry *registry, Label label, Thing *thing, RailError *error);
/* Frees the name but keeps the slot, so that a removal can still be undone by registry_relist. */
void registry_unlist(Registry *registry, const Thing *thing);
void registry_relist(Registry *registry, const Thing *thing, uint32_t slot);
/* Empties `thing`, which must be unlisted, and frees its slot. */
void registry_release(Registry *registry, Thing *thing, uint32_t slot);
/* False, with RAIL_ALREADY_EXISTS, if a living thing has that name. NULL is always free. */
bool registry_check_name(const Registry *registry, const char *id, RailError *error);
/* False, with RAIL_LIMIT, if `most` slots are in use. Those kept for an undo count too. */
bool registry_check_room(const Registry *registry, uint32_t most, RailError *error);
/* Frees the slot of a thing whose adding is undone. The table shrinks if it was the last. */
void registry_take_back(Registry *registry, uint32_t slot);
/* Writes a name that no living thing has and that is never made up again. */
void registry_make_up_id(Registry *registry, const char *prefix, char *id, size_t size);
void registry_free(Registry *registry);

/* The id of the thing with that name, or NO_ID. */
static inline uint32_t registry_find(const Registry *registry, const char *name) {
    return names_find(&registry->names, name);
}

static inline uint32_t registry_count(const Registry *registry) {
    return registry->names.count;
}

Thing thing_copy(const Thing *thing);
void thing_free(Thing *thing);

/* A table is stored as this header, which returns the count, then each thing in slot order. */
uint32_t registry_code(Registry *registry, Codec *codec, uint32_t max_count);
/* Reading registers the thing and returns its slot; after a fault, NO_ID with nothing to free. */
uint32_t registry_code_thing(Registry *registry, Codec *codec, Thing *thing, uint32_t slot,
                             uint32_t max_slots);
