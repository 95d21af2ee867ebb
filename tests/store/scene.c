#include "tests/store/scene.h"

#include <criterion/criterion.h>
#include <stdarg.h>
#include <stdio.h>

#include "protocol/service.h"

Scene scene_new(void) {
    return (Scene){.world = world_create(20, 0)};
}

void scene_free(Scene *scene) {
    world_destroy(scene->world);
    buffer_free(&scene->journal);
}

static void add_record(Scene *scene, bool apply, const char *format, va_list values) {
    char record[1024];
    size_t length = (size_t)vsnprintf(record, sizeof record, format, values);
    for (char *quote; (quote = strchr(record, '\''));) *quote = '"';
    journal_append(&scene->journal, world_tick(scene->world), record, length);
    RailError error;
    if (apply && !journal_replay(scene->world, record, length, &error)) {
        cr_assert_fail("%s: %s", record, error.message);
    }
}

void scene_claim(Scene *scene, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_record(scene, false, format, values);
    va_end(values);
}

void scene_do(Scene *scene, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_record(scene, true, format, values);
    va_end(values);
}

void scene_add_shuttle(Scene *scene, int n) {
    scene_do(scene,
             "{'method':'lay_track','params':{'id':'line%d','from':{'x':0,'y':%d,'heading':0},"
             "'pieces':[{'length':600}]}}",
             n, 20 * n);
    scene_do(scene, "{'method':'add_stop','params':{'id':'west%d','track':'line%d','at':50}}", n,
             n);
    scene_do(scene, "{'method':'add_stop','params':{'id':'east%d','track':'line%d','at':550}}", n,
             n);
    scene_do(scene,
             "{'method':'add_train','owner':'ada','params':{'id':'train%d','stop':'west%d',"
             "'cars':[{'length':20,'count':2}],'meta':{'cargo':1.23456}}}",
             n, n);
    scene_do(scene,
             "{'method':'set_schedule','params':{'train':'train%d','orders':[{'stop':'east%d'},"
             "{'stop':'west%d','dwell':5}]}}",
             n, n, n);
}
