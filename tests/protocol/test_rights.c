/* Rivals in a world whose access is by owner. */
#include "protocol/method.h"
#include "tests/protocol/rig.h"

static Rig *rig;
static Client *admin, *ann, *bob;

static Client *player(const char *name) {
    return rig_join(rig, (Caller){.role = ROLE_PLAYER, .player = name});
}

/* Ann has "main", with its stops and her train "t". Bob's "spur" was joined to it while that was
 * allowed, and leads in towards "east". */
static void set_up(void) {
    rig = rig_create();
    admin = rig_admin(rig), ann = player("ann"), bob = player("bob");
    build_line(ann);
    CALL(bob, "lay_track",
         "'id':'spur','from':{'track':'main','at':1000,'direction':'backward'},"
         "'pieces':[{'radius':200,'angle':30},{'length':400}]");
    CALL(bob, "add_train",
         "'id':'b','track':'spur','at':400,'direction':'backward','cars':[{'length':20}]");
    CALL(admin, "set_world", "'access':'owner'");
    CALL(admin, "subscribe", " ");
}

static void tear_down(void) {
    cr_expect_null(world_validate(rig->world));
    client_catch_up(admin);
    assert_mirror_is_state(admin);
    rig_destroy(rig);
}

TestSuite(rights, .init = set_up, .fini = tear_down);

static const char *train_text(const char *train, const char *path) {
    client_catch_up(admin);
    return text_at(json_at(json_at(admin->mirror, "trains"), train), path);
}

static void run_until(const char *train, const char *path, const char *text) {
    for (int second = 0; strcmp(train_text(train, path), text) != 0; second++) {
        cr_assert_lt(second, 600, "%s has the %s \"%s\"", train, path, train_text(train, path));
        rig_step(rig, 20);
    }
}

Test(rights, closed_track_cannot_be_joined_crossed_or_used) {
    static const char *const deeds[][3] = {
        {"lay_track", "", "'from':{'track':'main','at':'end'},'pieces':[{'length':50}]"},
        {"lay_track", "", "'from':{'x':500,'y':-50,'heading':90},'pieces':[{'length':100}]"},
        {"lay_track", "", "'from':{'x':300,'y':2.5,'heading':0},'pieces':[{'length':100}]"},
        {"lay_tiles", "tiles[0]",
         "'tile_size':4,'tileset':{'a':{'paths':[[[0,0,'W'],[0,0,'E']]]}},"
         "'tiles':[{'tile':'a','cell':[100,0]}]"},
        {"add_stop", "track", "'track':'main','at':500"},
        {"add_train", "track", "'track':'main','at':500,'cars':[{'length':0.1}]"},
        {"add_train", "stop", "'stop':'east','cars':[{'length':10}]"},
        {"add_train", "cars", "'track':'spur','at':100,'cars':[{'length':20,'count':8}]"},
        {"add_train", "cars", "'track':'spur','at':25,'cars':[{'length':1}]"},
    };
    for (size_t i = 0; i < COUNT_OF(deeds); i++)
        REFUSED("forbidden", deeds[i][1], bob, deeds[i][0], "%s", deeds[i][2]);
    CALL(bob, "lay_track", "'from':{'x':500,'y':-50,'z':5,'heading':90},'pieces':[{'length':100}]");
    CALL(ann, "set_access", "'guests':['bob']");
    for (size_t i = 0; i < COUNT_OF(deeds) - 1; i++) CALL(bob, deeds[i][0], "%s", deeds[i][2]);
}

Test(rights, a_stop_or_a_train_cannot_grow_onto_closed_track) {
    CALL(admin, "lay_track",
         "'id':'on','owner':'bob','from':{'track':'main','at':'end'},'pieces':[{'length':200}]");
    REFUSED("forbidden", "length", bob, "add_stop",
            "'track':'on','at':50,'length':120,'over_joins':true");
    CALL(bob, "add_train", "'id':'long','track':'on','at':50,'cars':[{'length':20}]");
    REFUSED("forbidden", "cars", bob, "set_train",
            "'train':'long','cars':[{'length':20,'count':3}]");
}

Test(rights, a_train_does_not_come_out_of_a_depot_onto_closed_track) {
    CALL(bob, "add_stop", "'id':'shed','track':'spur','at':60,'length':10,'depot':true");
    CALL(bob, "add_stop", "'id':'yard','track':'spur','at':300,'length':10");
    CALL(bob, "add_train",
         "'id':'long','stop':'shed','direction':'forward','cars':[{'length':20,'count':6}]");
    CALL(bob, "set_schedule", "'train':'long','orders':[{'stop':'yard'}]");
    run_until("long", "why/cause", "access");
    CALL(ann, "set_access", "'guests':['bob']");
    run_until("long", "head/track", "spur");
}

Test(rights, trains_keep_off_closed_track_until_they_are_guests) {
    CALL(bob, "drive", "'train':'b','speed':20");
    run_until("b", "why/cause", "access");
    cr_assert_str_eq(train_text("b", "head/track"), "spur");
    CALL(bob, "set_schedule", "'train':'b','orders':[{'stop':'east','hold':true}]");
    run_until("b", "status", "no_route");
    cr_assert_str_eq(train_text("b", "why/track"), "main");
    CALL(ann, "set_access", "'guests':['bob']");
    run_until("b", "why/cause", "hold");
}

Test(rights, a_guest_who_is_dropped_stops_short_or_runs_off) {
    CALL(ann, "set_access", "'guests':['bob']");
    CALL(bob, "add_stop", "'id':'home','track':'spur','at':400,'length':30");
    CALL(bob, "set_schedule",
         "'train':'b','orders':[{'stop':'east','hold':true},{'stop':'home','hold':true}]");
    rig_step(rig, 100);
    CALL(ann, "set_access", "'guests':[]");
    rig_step(rig, 1200);
    cr_assert_str_eq(train_text("b", "head/track"), "spur");

    CALL(ann, "set_access", "'guests':['bob']");
    run_until("b", "why/cause", "hold");
    CALL(ann, "set_access", "'guests':[]");
    CALL(bob, "release", "'train':'b'");
    run_until("b", "head/track", "spur");
}

/* Bob's "r" is on Ann's half of a small ring when she drops him. His stop is just behind it. */
static void strand_bob_on_a_ring(void) {
    CALL(ann, "set_access", "'guests':['bob']");
    CALL(ann, "lay_track",
         "'id':'hers','from':{'x':0,'y':5000,'heading':0},'pieces':[{'radius':20,'angle':180}]");
    CALL(bob, "lay_track",
         "'id':'his','from':{'track':'hers','at':'end'},'pieces':[{'radius':20,'angle':180}]");
    CALL(bob, "add_stop", "'id':'behind','track':'hers','at':10,'length':5");
    CALL(bob, "add_train",
         "'id':'r','track':'hers','at':62,'can_reverse':false,'cars':[{'length':5}],"
         "'acceleration':5,'braking':0.1");
    CALL(ann, "set_access", "'guests':[]");
}

Test(rights, a_driver_who_has_run_off_closed_track_does_not_come_back) {
    strand_bob_on_a_ring();
    CALL(bob, "drive", "'train':'r','speed':30");
    run_until("r", "head/track", "his");
    for (int second = 0; second < 120; second++) {
        rig_step(rig, 20);
        cr_assert_str_eq(train_text("r", "head/track"), "his");
    }
    cr_assert_str_eq(train_text("r", "why/cause"), "access");
}

Test(rights, no_route_leads_off_closed_track_and_back_onto_it) {
    strand_bob_on_a_ring();
    CALL(bob, "set_schedule", "'train':'r','orders':[{'stop':'behind'}]");
    rig_step(rig, 20);
    cr_assert_str_eq(train_text("r", "why/cause"), "access");
}

Test(rights, a_change_of_owner_closes_track_ahead_of_a_train) {
    CALL(ann, "lay_track",
         "'id':'on','from':{'track':'main','at':'end'},'pieces':[{'length':200}]");
    CALL(ann, "add_stop", "'id':'far','track':'on','at':100");
    CALL(ann, "set_schedule", "'train':'t','orders':[{'stop':'far','hold':true}]");
    rig_step(rig, 100);
    REFUSED("forbidden", "", ann, "set_owner", "'track':'on','owner':'bob'");
    CALL(admin, "set_owner", "'track':'on','owner':'bob'");
    run_until("t", "why/cause", "access");
    CALL(admin, "set_owner", "'track':'on','owner':null");
    run_until("t", "why/cause", "hold");
}

Test(rights, an_owner_clears_her_own_track_and_nothing_else) {
    CALL(ann, "set_access", "'guests':['bob']");
    CALL(bob, "add_train", "'id':'on','track':'main','at':500,'cars':[{'length':20}]");
    CALL(bob, "add_train", "'id':'foul','track':'spur','at':25,'cars':[{'length':1}]");
    CALL(bob, "add_stop", "'id':'shed','track':'main','at':1500,'depot':true");
    CALL(bob, "add_train", "'id':'stored','stop':'shed','cars':[{'length':20}]");
    REFUSED("forbidden", "train", ann, "remove_train", "'train':'foul'");
    CALL(ann, "set_access", "'guests':[]");
    REFUSED("forbidden", "train", ann, "remove_train", "'train':'b'");
    REFUSED("forbidden", "train", ann, "drive", "'train':'on','speed':5");
    CALL(ann, "remove_train", "'train':'on'");
    CALL(ann, "remove_train", "'train':'foul'");
    CALL(ann, "remove_train", "'train':'stored'");
    CALL(ann, "remove_stop", "'stop':'shed'");
    /* Her track was there first, so she may stand on it beside his. */
    CALL(ann, "add_train", "'id':'beside','track':'main','at':990,'cars':[{'length':20}]");
    REFUSED("forbidden", "train", bob, "remove_train", "'train':'beside'");
}

Test(rights, a_station_means_the_owners_own_if_there_is_one) {
    CALL(ann, "set_access", "'guests':['bob']");
    CALL(bob, "add_stop", "'id':'decoy','track':'main','at':500,'length':100,'station':'EAST'");
    CALL(ann, "set_schedule", "'train':'t','orders':[{'station':'EAST','hold':true}]");
    rig_step(rig, 20);
    CALL(ann, "get_route", "'train':'t'");
    cr_assert_str_eq(text_at(ann->reply, "result/stop"), "decoy");
    CALL(ann, "set_stop", "'stop':'east','station':'EAST'");
    rig_step(rig, 20);
    CALL(ann, "get_route", "'train':'t'");
    cr_assert_str_eq(text_at(ann->reply, "result/stop"), "east");
    CALL(admin, "set_world", "'access':'open'");
    CALL(ann, "find_route", "'train':'t','station':'EAST'");
    cr_assert_str_eq(text_at(ann->reply, "result/stop"), "decoy");
}

Test(rights, a_rival_takes_no_place_at_a_stop_that_is_closed_to_it) {
    CALL(ann, "set_stop", "'stop':'east','limit':0");
    CALL(bob, "set_train", "'train':'b','priority':100");
    CALL(bob, "set_schedule", "'train':'b','orders':[{'stop':'east'}]");
    CALL(ann, "set_schedule", "'train':'t','orders':[{'stop':'east'}]");
    rig_step(rig, 100);
    CALL(ann, "set_stop", "'stop':'east','limit':1");
    rig_step(rig, 20);
    cr_assert_str_eq(train_text("t", "status"), "running");
    cr_assert_str_eq(train_text("b", "why/cause"), "access");
}

Test(rights, guests_are_the_owners_to_name) {
    REFUSED("forbidden", "owner", bob, "set_access", "'owner':'ann','guests':['bob']");
    REFUSED("invalid_params", "owner", admin, "set_access", "'guests':['bob']");
    CALL(admin, "set_access", "'owner':'ann','guests':['cy','bob','cy']");
    CALL(bob, "get_access", " ");
    cr_assert_not_null(strstr(bob->reply_text.bytes, "{\"access\":{\"ann\":[\"bob\",\"cy\"]}}"));
}

Test(rights, a_methods_claim_narrows_edits_but_not_dry_runs) {
    MethodList methods = {.claimed = true};
    cr_assert(method_list_add(&methods, "drive") && !method_list_add(&methods, "fly"));
    Client *driver = rig_join(rig, (Caller){.role = ROLE_ADMIN, .methods = &methods});
    const char *drive = "{'method':'drive','params':{'train':'t','speed':1}}";
    const char *removal = "{'method':'remove_train','params':{'train':'t'}}";
    CALL(driver, "drive", "'train':'t','speed':1");
    CALL(driver, "list_worlds", " ");
    CALL(driver, "transaction", "'commands':[%s]", drive);
    CALL(driver, "transaction", "'dry_run':true,'commands':[%s]", removal);
    REFUSED("forbidden", "", driver, "remove_train", "'train':'t'");
    REFUSED("forbidden", "", driver, "step", "'ticks':1");
    REFUSED("forbidden", "commands[1].method", driver, "transaction", "'commands':[%s,%s]", drive,
            removal);
}

Test(rights, a_transaction_as_a_player_has_that_players_rights_and_quota) {
    Client *backend = rig_join(rig, (Caller){.role = ROLE_ADMIN, .quota.stops = 1});
    const char *stop = "{'method':'add_stop','params':{'track':'spur','at':300}}";
    REFUSED("forbidden", "as", ann, "transaction", "'as':{'player':'bob'},'commands':[%s]", stop);
    REFUSED("forbidden", "commands[0].params.track", backend, "transaction",
            "'as':{'player':'cy'},'commands':[%s]", stop);
    REFUSED("forbidden", "commands[0].method", backend, "transaction",
            "'as':{'player':'bob'},'commands':[{'method':'set_world'}]");
    CALL(backend, "transaction", "'as':{'player':'cy','team':'bob'},'commands':[%s]", stop);
    cr_assert_str_eq(text_at(backend->reply, "result/results/0/owner"), "bob");
    cr_assert_str_eq(
        client_try(backend, "transaction", "'as':{'player':'bob'},'commands':[%s]", stop), "limit");
}

Test(rights, a_dry_run_names_the_tracks_and_stops_in_conflict) {
    CALL(admin, "transaction",
         "'dry_run':true,'commands':[{'method':'lay_track','params':{'from':{'x':1900,'y':-9,'"
         "heading':90},'pieces':[{'length':20}]}},"
         "{'method':'lay_track','params':{'from':{'x':900,'y':-90,'heading':90},'pieces':[{'length'"
         ":200}]}}]");
    const cJSON *through_stop = json_at(admin->reply, "result/results/0/conflicts");
    cr_assert_eq(count_at(through_stop, ""), 1);
    cr_assert_str_eq(text_at(through_stop, "0/owner"), "ann");
    cr_assert_eq(count_at(through_stop, "0/stops"), 1);
    cr_assert_str_eq(text_at(through_stop, "0/stops/0"), "east");
    const cJSON *over_both = json_at(admin->reply, "result/results/1/conflicts");
    cr_assert_str_eq(text_at(over_both, "1/track"), "spur");
    cr_assert_eq(count_at(over_both, "0/stops"), 0);
}

Test(rights, lifting_a_part_of_a_line_gives_a_rival_no_say_over_the_rest) {
    CALL(ann, "lift_track", "'track':'main','from':300,'to':400,'id':'far'");
    CALL(ann, "lift_track", "'track':'far','from':100,'to':200,'id':'farther'");
    client_catch_up(admin);
    const cJSON *turnout = json_at(admin->mirror, "junctions")->child;
    while (count_at(turnout, "sides/0") + count_at(turnout, "sides/1") < 3) turnout = turnout->next;
    REFUSED("forbidden", "junction", bob, "set_junction", "'junction':'%s','lock':[]",
            turnout->string);
    REFUSED("forbidden", "cars", bob, "add_train", "'track':'spur','at':25,'cars':[{'length':1}]");
    CALL(ann, "set_junction", "'junction':'%s','lock':[]", turnout->string);
}

Test(rights, an_owner_may_remove_a_train_that_blocks_a_crossing_without_standing_on_it) {
    CALL(admin, "lay_track",
         "'id':'across','owner':'bob','from':{'x':1500,'y':-500,'heading':90},"
         "'pieces':[{'length':1000}]");
    CALL(bob, "add_signal", "'track':'across','at':100");
    CALL(bob, "add_train", "'id':'snail','track':'across','at':99,'cars':[{'length':20}]");
    CALL(bob, "drive", "'train':'snail','speed':0.1");
    rig_step(rig, 400);
    CALL(ann, "set_schedule", "'train':'t','orders':[{'stop':'east','hold':true}]");
    run_until("t", "waiting_for/0", "snail");
    REFUSED("forbidden", "train", ann, "remove_train", "'train':'snail'");
    rig_step(rig, 2400);
    CALL(ann, "set_access", "'guests':['bob']");
    REFUSED("forbidden", "train", ann, "remove_train", "'train':'snail'");
    CALL(ann, "set_access", "'guests':[]");
    CALL(ann, "remove_train", "'train':'snail'");
    run_until("t", "why/cause", "hold");
}

Test(rights, a_curve_that_is_laid_again_from_its_state_has_the_same_pieces) {
    for (int i = 0; i < 10; i++) {
        const char *start = "'id':'curve','from':{'x':0,'y':900,'heading':0}";
        CALL(ann, "lay_track", "%s,'to':{'x':900,'y':%d,'heading':90},'radius':333", start,
             1500 + 7 * i);
        cJSON *pieces = cJSON_Duplicate(json_at(ann->reply, "result/pieces"), true);
        char *text = cJSON_PrintUnformatted(pieces);
        CALL(ann, "remove_track", "'track':'curve'");
        CALL(ann, "lay_track", "%s,'pieces':%s", start, text);
        cr_assert(cJSON_Compare(json_at(ann->reply, "result/pieces"), pieces, true));
        CALL(ann, "remove_track", "'track':'curve'");
        cJSON_free(text);
        cJSON_Delete(pieces);
    }
}
