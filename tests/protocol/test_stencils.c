/* The rig compares every stencil with the plain encoder whenever it publishes. These tests see to
 * it that there are stencils to compare, and that they go when they must. */
#include "tests/protocol/rig.h"
#include "tests/protocol/stencil_check.h"

static Rig *rig;
static Client *admin;

static void set_up(void) {
    rig = rig_create();
    admin = rig_admin(rig);
    CALL(admin, "subscribe", " ");
}

static void tear_down(void) {
    rig_destroy(rig);
}

TestSuite(stencils, .init = set_up, .fini = tear_down);

static void roll_until_cut(void) {
    rig_step(rig, 3);
    cr_assert_eq(stencil_count(admin->subscriber), 1);
    assert_mirror_is_state(admin);
}

static void start_shuttle(void) {
    build_shuttle(admin);
    rig_step(rig, 300);
    roll_until_cut();
}

/* Returns the share of the ticks in which the one train had a stencil. */
static double shuttle_on(const char *from, const char *piece, const char *cars) {
    enum { TICKS = 3000 };
    CALL(admin, "lay_track", "'id':'a \\\\ long name, with an escape','from':{%s},'pieces':[{%s}]",
         from, piece);
    CALL(admin, "add_stop",
         "'id':'near','track':'a \\\\ long name, with an escape','at':150,'length':200");
    CALL(admin, "add_stop",
         "'id':'far','track':'a \\\\ long name, with an escape','at':1350,'length':200");
    CALL(admin, "add_train", "'id':'\\u00e9 \\\\ t','stop':'near','cars':[%s]", cars);
    CALL(admin, "set_schedule",
         "'train':'\\u00e9 \\\\ t','orders':[{'stop':'far'},{'stop':'near'}]");
    uint32_t with_stencil = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        rig_step(rig, 1);
        with_stencil += stencil_count(admin->subscriber);
    }
    assert_mirror_is_state(admin);
    return (double)with_stencil / TICKS;
}

Test(stencils, they_serve_any_piece_and_cars_there_and_back) {
    static const char *const starts[] = {
        "'x':-700,'y':0,'heading':0",          "'x':2500.0005,'y':-12.25,'z':3,'heading':180",
        "'x':7,'y':-9400,'heading':270",       "'x':899500,'y':-899999.999,'heading':0",
        "'x':999000,'y':999000,'heading':225",
    };
    static const char *const pieces[] = {"'length':1500", "'length':1500,'grade':1.5",
                                         "'radius':900,'angle':100"};
    static const char *const cars[] = {"{'length':20,'count':5}",
                                       "{'length':26.4,'bogie_spacing':19.125},{'length':9}"};
    for (size_t i = 0; i < COUNT_OF(starts) * COUNT_OF(pieces) * COUNT_OF(cars); i++) {
        size_t rest = i / COUNT_OF(starts);
        cr_assert_gt(shuttle_on(starts[i % COUNT_OF(starts)], pieces[rest % COUNT_OF(pieces)],
                                cars[rest / COUNT_OF(pieces)]),
                     0.9);
        tear_down();
        set_up();
    }
}

Test(stencils, one_follows_a_turnout_that_is_laid_under_its_train) {
    start_shuttle();
    CALL(admin, "lay_track",
         "'id':'spur','from':{'track':'main','at':%f},'pieces':[{'radius':100,'angle':40}]",
         number_at(admin->mirror, "trains/t/head/at") - 5);
    roll_until_cut();
    cr_assert_eq(count_at(admin->mirror, "trains/t/turnouts"), 1);
    rig_step(rig, 100);
    roll_until_cut();
    cr_assert_eq(count_at(admin->mirror, "trains/t/turnouts"), 0);
}

#define LAY_SPUR                                                                             \
    "{'method':'lay_track','params':{'id':'%s','from':{'track':'main','at':%f},'pieces':[{'" \
    "radius':100,'angle':%d}]}}"

Test(stencils, one_follows_a_swap_of_the_last_turnout_under_its_train) {
    start_shuttle();
    double head = number_at(admin->mirror, "trains/t/head/at");
    CALL(admin, "transaction", "'commands':[" LAY_SPUR "," LAY_SPUR "]", "first", head - 2, 40,
         "last", head - 10, -40);
    roll_until_cut();
    CALL(admin, "transaction",
         "'commands':[{'method':'remove_track','params':{'track':'last'}}," LAY_SPUR "]", "other",
         head - 15, -40);
    roll_until_cut();
    cr_assert_eq(count_at(admin->mirror, "trains/t/turnouts"), 2);
}

Test(stencils, none_is_kept_while_nobody_watches_bogies) {
    start_shuttle();
    CALL(admin, "subscribe", "'detail':'motion'");
    rig_step(rig, 1);
    cr_assert_eq(stencil_count(admin->subscriber), 0);
}

Test(stencils, one_goes_with_its_train) {
    start_shuttle();
    Client *late = rig_admin(rig);
    CALL(late, "subscribe", " ");
    late->behind = true;
    rig_step(rig, 5);
    CALL(admin, "remove_train", "'train':'t'");
    cr_assert_eq(stencil_count(admin->subscriber), 0);
    assert_mirror_is_state(late);
}

Test(stencils, a_driven_train_has_none) {
    start_shuttle();
    CALL(admin, "drive", "'train':'t','speed':10");
    rig_step(rig, 20);
    cr_assert_eq(stencil_count(admin->subscriber), 0);
    assert_mirror_is_state(admin);
}

Test(stencils, subscribers_share_what_one_wrote) {
    Client *other = rig_admin(rig), *near = rig_admin(rig);
    CALL(other, "subscribe", " ");
    CALL(near, "subscribe", "'region':{'min_x':-9,'min_y':-9,'max_x':2009,'max_y':9}");
    start_shuttle();
    CALL(admin, "lay_track",
         "'id':'beside','from':{'x':0,'y':8,'heading':0},'pieces':[{'length':900}]");
    CALL(admin, "add_stop", "'id':'start','track':'beside','at':100");
    CALL(admin, "add_stop", "'id':'end','track':'beside','at':800");
    CALL(admin, "add_train", "'id':'u','stop':'start','cars':[{'length':20}]");
    CALL(admin, "set_schedule", "'train':'u','orders':[{'stop':'end'}]");
    rig_step(rig, 100);
    cr_assert_eq(stencil_count(admin->subscriber), 2);
    assert_same_json(other->last_delta, admin->last_delta);
    assert_same_json(near->last_delta, admin->last_delta);
    assert_mirror_is_state(other);
}
