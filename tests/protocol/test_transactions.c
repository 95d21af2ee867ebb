/* Edits that meet within one transaction, before any train has acted on them. */
#include "tests/protocol/rig.h"

static Rig *rig;
static Client *admin;

/* "t" runs at 30 m/s, at about 1,000 m, and needs 450 m to stop. */
static void set_up(void) {
    rig = rig_create();
    admin = rig_admin(rig);
    build_line(admin);
    CALL(admin, "lay_track",
         "'id':'on','from':{'track':'main','at':'end'},'pieces':[{'length':3000}]");
    CALL(admin, "add_stop", "'id':'far','track':'on','at':2900");
    CALL(admin, "add_train", "'id':'parked','track':'main','at':20,'cars':[{'length':10}]");
    CALL(admin, "set_schedule", "'train':'t','orders':[{'stop':'far'}]");
    CALL(admin, "subscribe", " ");
    while (world_train_head(rig->world, world_find(rig->world, KIND_TRAIN, "t")).at < 1000)
        rig_step(rig, 1);
}

static void tear_down(void) {
    cr_expect_null(world_validate(rig->world));
    client_catch_up(admin);
    assert_mirror_is_state(admin);
    rig_destroy(rig);
}

TestSuite(transactions, .init = set_up, .fini = tear_down);

#define COMMAND(method, params) "{'method':'" method "','params':{" params "}}"

static const char every_kind[] =
    COMMAND("lift_track", "'track':'on','from':1000,'to':1200,'id':'beyond'") "," COMMAND(
        "lay_track",
        "'from':{'track':'on','at':'"
        "end'},'pieces':[{'length':200}"
        "]") "," COMMAND("set_track",
                         "'track':'"
                         "beyond','one_"
                         "way':true,'"
                         "speed_limit':"
                         "9,'only':['a'"
                         "]") "," COMMAND("set_stop", "'stop':'far','station':'END','"
                                                      "limit':1") "," COMMAND("remove_"
                                                                              "stop",
                                                                              "'stop':'"
                                                                              "west'") "," COMMAND("remove_train",
                                                                                                   "'train':'parked'") "," COMMAND("add_train",
                                                                                                                                   "'id':'parked','track':'main','at':50,'cars':[{'length':5}]") "," COMMAND("drive",
                                                                                                                                                                                                             "'train':'parked','speed':3") "," COMMAND("set_train", "'train':'t','max_speed':9,'class':'a'") "," COMMAND("set_schedule", "'train':'t','orders':[{'stop':'east'},{'station':'END'}]") "," COMMAND("skip_order", "'train':'t'") "," COMMAND("set_meta", "'track':'main','meta':{'k':1}") "," COMMAND("set_owner", "'track':'main','owner':'ann'") "," COMMAND("set_access",
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                            "'owner':'ann','guests':['bob']") "," COMMAND("set_world",
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                          "'clearance':4,'access':'owner'") "," COMMAND("release",
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                        "'train':'t'");

Test(transactions, a_dry_run_or_a_refusal_of_every_kind_of_edit_leaves_no_trace) {
    client_catch_up(admin);
    uint64_t hash = world_hash(rig->world);
    size_t deltas = admin->deltas;
    CALL(admin, "transaction", "'dry_run':true,'commands':[%s]", every_kind);
    REFUSED("not_found", "commands[16].params.stop", admin, "transaction", "'commands':[%s,%s]",
            every_kind, COMMAND("remove_stop", "'stop':'west'"));
    client_catch_up(admin);
    cr_assert_eq(world_hash(rig->world), hash);
    cr_assert_eq(admin->deltas, deltas);
    cr_assert_null(world_validate(rig->world));

    CALL(admin, "transaction", "'commands':[%s]", every_kind);
    cr_assert(rig->outcome.changed);
    rig_step(rig, 20);
    CALL(admin, "get_route", "'train':'t'");
    cr_assert_str_eq(text_at(admin->reply, "result/stop"), "far");
}

Test(transactions, brakes_cannot_be_weakened_towards_what_the_transaction_put_in_the_way) {
    const char *weaken = COMMAND("set_train", "'train':'t','braking':0.8");
    CALL(admin, "transaction", "'dry_run':true,'commands':[%s]", weaken);
    REFUSED("occupied", "commands[1].params.braking", admin, "transaction", "'commands':[%s,%s]",
            COMMAND("add_train", "'track':'main','at':1520,'cars':[{'length':10}]"), weaken);
    REFUSED("occupied", "commands[1].params.braking", admin, "transaction", "'commands':[%s,%s]",
            COMMAND("lift_track", "'track':'main','from':1500,'to':1600"), weaken);
}
