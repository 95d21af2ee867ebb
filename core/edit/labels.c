/* Edits of what every kind of thing has. */
#include "core/base/limits.h"
#include "core/edit/log.h"

void world_make_up_group_id(World *world, char *id) {
    registry_make_up_id(&world->railway.network.track_registry, "tiles", id, MAX_ID_BYTES + 1);
}

void world_set_meta(World *world, Kind kind, uint32_t id, const char *meta) {
    edit_begin(world);
    Thing *thing = edit_label(world, kind, id);
    ARRAY_PUSH(&world->edits->touches, (Touch){kind, id, .meta_replaced = thing->meta != NULL});
    text_replace(&thing->meta, text_new(meta));
    edit_finish(world);
}
