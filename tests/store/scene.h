/* A world built by journal records, with the journal that would rebuild it. */
#pragma once

#include "core/world_state.h"
#include "server/store/journal.h"

typedef struct {
    World *world;
    Buffer journal;
} Scene;

Scene scene_new(void);
void scene_free(Scene *scene);
/* Journals a command without applying it. Write the record's strings in single quotes. */
void scene_claim(Scene *scene, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Applies one too, which must succeed. */
void scene_do(Scene *scene, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Track "lineN", with train "trainN" running between the stops "westN" and "eastN". */
void scene_add_shuttle(Scene *scene, int n);
