#include "tests/protocol/yard.h"

Rig *yard;
Client *boss;

void yard_open_at(uint32_t tick_rate) {
    yard = rig_create_at(tick_rate);
    boss = rig_admin(yard);
    CALL(boss, "subscribe", "'every':500");
}

void yard_open(void) {
    yard_open_at(5);
}

void yard_close(void) {
    assert_mirror_is_state(boss);
    const char *fault = world_validate(yard->world);
    cr_assert_null(fault, "%s", fault);
    rig_destroy(yard);
}

void lay_straight(const char *id, double x, double y, double length, const char *more) {
    CALL(boss, "lay_track",
         "'id':'%s','from':{'x':%g,'y':%g,'heading':0},'pieces':[{'length':%g}]%s", id, x, y,
         length, more);
}

void lay_loop(const char *id, const char *beside, double at, double length) {
    const double radius = 200, angle = degrees(acos(1 - 5 / (2 * radius)));
    CALL(boss, "lay_track",
         "'id':'%s','from':{'track':'%s','at':%g},'pieces':[{'radius':200,'angle':%.9f},"
         "{'radius':200,'angle':%.9f},{'length':%.9f},{'radius':200,'angle':%.9f},{'radius':200,'"
         "angle':%.9f}]",
         id, beside, at, angle, -angle, length - 4 * radius * sin(radians(angle)), -angle, angle);
}

void put_stop(const char *id, const char *track, double at, const char *more) {
    CALL(boss, "add_stop", "'id':'%s','track':'%s','at':%g%s%s", id, track, at,
         strstr(more, "'length'") ? "" : ",'length':100", more);
}

void put_train(const char *id, const char *track, double at, const char *more) {
    CALL(boss, "add_train", "'id':'%s','track':'%s','at':%g,'cars':[{'length':20,'count':3}]%s", id,
         track, at, more);
}

void send_once(const char *train, const char *orders) {
    CALL(boss, "set_schedule", "'train':'%s','repeat':false,'orders':[%s]", train, orders);
}

void send_round(const char *train, const char *orders) {
    CALL(boss, "set_schedule", "'train':'%s','orders':[%s]", train, orders);
}

double clock_seconds(void) {
    return (double)world_tick(yard->world) / world_tick_rate(yard->world);
}

void run_for(double seconds) {
    rig_step(yard, (uint32_t)ceil(seconds * world_tick_rate(yard->world)));
}

static bool matches(const cJSON *event, const char *field, const char *wanted) {
    return wanted == NULL || strcmp(text_at(event, field), wanted) == 0;
}

const cJSON *await_event(const char *train, const char *type) {
    client_catch_up(boss);
    const cJSON *seen = boss->events->child ? boss->events->child->prev : NULL;
    for (double end = clock_seconds() + 7200; clock_seconds() < end;) {
        rig_step(yard, 1);
        for (const cJSON *event = seen ? seen->next : boss->events->child; event;
             event = event->next) {
            if (matches(event, "train", train) && matches(event, "type", type)) return event;
            seen = event;
        }
    }
    cr_assert_fail("%s had no %s", train, type);
    return NULL;
}

double event_seconds(const cJSON *event) {
    return number_at(event, "tick") / world_tick_rate(yard->world);
}

int events_seen(const char *train, const char *type, const char *stop) {
    int count = 0;
    client_catch_up(boss);
    for (const cJSON *event = boss->events->child; event; event = event->next)
        count += matches(event, "train", train) && matches(event, "type", type) &&
                 matches(event, "stop", stop);
    return count;
}

const cJSON *train_state(const char *id) {
    assert_mirror_is_state(boss);
    return json_at(json_at(boss->mirror, "trains"), id);
}

bool route_uses(const char *track) {
    for (const cJSON *leg = json_at(boss->reply, "result/legs/0"); leg; leg = leg->next) {
        if (matches(leg, "track", track)) return true;
    }
    return false;
}
