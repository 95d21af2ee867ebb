#include "core/base/registry.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/limits.h"

void registry_make_up_id(Registry *registry, const char *prefix, char *id, size_t size) {
    do {
        snprintf(id, size, "%s%" PRIu64, prefix, ++registry->next_serial);
    } while (registry_find(registry, id) != NO_ID);
}

bool registry_check_name(const Registry *registry, const char *id, RailError *error) {
    return id == NULL || registry_find(registry, id) == NO_ID ||
           rail_fail(error, RAIL_ALREADY_EXISTS, "id", "there is already a %s named \"%s\"",
                     registry->noun, id);
}

bool registry_check_room(const Registry *registry, uint32_t most, RailError *error) {
    return registry->slot_count - registry->empty_slots.count < most ||
           rail_fail(error, RAIL_LIMIT, NULL, "a world has at most %u %ss", most, registry->noun);
}

uint32_t registry_add(Registry *registry, Label label, Thing *thing, RailError *error) {
    if (!registry_check_name(registry, label.id, error)) return NO_ID;
    char made_up[MAX_ID_BYTES + 1];
    if (label.id == NULL) {
        registry_make_up_id(registry, registry->prefix, made_up, sizeof made_up);
    } else {
        registry->next_serial++;
    }
    *thing = (Thing){.id = text_new(label.id ? label.id : made_up),
                     .owner = text_new(label.owner),
                     .meta = text_new(label.meta),
                     .serial = registry->next_serial};
    Heap *empty = &registry->empty_slots;
    uint32_t slot = empty->count > 0 ? heap_pop(empty).value : registry->slot_count++;
    registry_relist(registry, thing, slot);
    return slot;
}

void registry_unlist(Registry *registry, const Thing *thing) {
    names_remove(&registry->names, thing->id->chars);
}

void registry_relist(Registry *registry, const Thing *thing, uint32_t slot) {
    names_put(&registry->names, thing->id, slot);
}

Thing thing_copy(const Thing *thing) {
    return (Thing){text_share(thing->id), text_share(thing->owner), text_share(thing->meta),
                   thing->serial};
}

void thing_free(Thing *thing) {
    text_release(thing->id);
    text_release(thing->owner);
    text_release(thing->meta);
    *thing = (Thing){0};
}

void registry_release(Registry *registry, Thing *thing, uint32_t slot) {
    thing_free(thing);
    heap_push(&registry->empty_slots, 0, slot);
}

void registry_take_back(Registry *registry, uint32_t slot) {
    if (slot + 1 == registry->slot_count) {
        registry->slot_count--;
    } else {
        heap_push(&registry->empty_slots, 0, slot);
    }
}

void registry_free(Registry *registry) {
    names_free(&registry->names);
    ARRAY_FREE(&registry->empty_slots);
}

uint32_t registry_code(Registry *registry, Codec *codec, uint32_t max_count) {
    codec_u64(codec, "next serial", &registry->next_serial, MAX_COUNTER);
    return codec_count(codec, "count of things", registry_count(registry), max_count);
}

uint32_t registry_code_thing(Registry *registry, Codec *codec, Thing *thing, uint32_t slot,
                             uint32_t max_slots) {
    codec_u32(codec, "slot", &slot, max_slots - 1);
    codec_text(codec, "id", &thing->id, MAX_ID_BYTES);
    codec_text(codec, "owner", &thing->owner, MAX_ID_BYTES);
    codec_text(codec, "meta", &thing->meta, MAX_META_BYTES);
    codec_u64(codec, "serial", &thing->serial, registry->next_serial);
    if (!codec_reading(codec)) return slot;

    bool named = thing->id && thing->id->length > 0;
    codec_require(codec, named && registry_find(registry, thing->id->chars) == NO_ID, "id");
    if (!codec_require(codec, slot >= registry->slot_count, "slot")) {
        thing_free(thing);
        return NO_ID;
    }
    while (registry->slot_count < slot)
        heap_push(&registry->empty_slots, 0, registry->slot_count++);
    registry->slot_count++;
    registry_relist(registry, thing, slot);
    return slot;
}
