#include "tests/protocol/rig.h"

#define LAY "'id':'%s','from':{'x':0,'y':%d,'heading':0},'pieces':[{'length':%d}]"

Test(access, a_guest_learns_nothing) {
    Rig *rig = rig_create();
    Client *guest = rig_join(rig, (Caller){0});
    const Method *method;
    for (uint32_t i = 0; (method = method_at(i)); i++) {
        if (strcmp(method->name, "hello") != 0)
            REFUSED("unauthorized", "", guest, method->name, "'x':0");
    }
    REFUSED("unauthorized", "", guest, "lay_trak", " ");
    CALL(guest, "hello", " ");
    rig_destroy(rig);
}

Test(access, a_viewer_may_only_try_an_edit) {
    Rig *rig = rig_create();
    Client *viewer = rig_join(rig, (Caller){.role = ROLE_VIEWER, .player = "v"});
    const Method *method;
    for (uint32_t i = 0; (method = method_at(i)); i++) {
        if (method->edits) REFUSED("forbidden", "", viewer, method->name, " ");
    }
    REFUSED("forbidden", "", viewer, "lay_track", "'dry_run':true");
    CALL(viewer, "transaction",
         "'dry_run':true,'commands':[{'method':'lay_track','params':{" LAY "}}]", "a", 0, 9);
    cr_assert_eq(rig->journal.length, 0);
    rig_destroy(rig);
}

Test(access, only_a_team_changes_what_it_made) {
    static const char *const edits[][3] = {
        {"set_track", "track", "'track':'main','one_way':true"},
        {"lift_track", "track", "'track':'main','from':900,'to':950"},
        {"set_meta", "junction", "'junction':'j1','meta':{}"},
        {"set_meta", "train", "'train':'t','car':0,'meta':{}"},
        {"set_train", "train", "'train':'t','braking':2"},
        {"set_schedule", "train", "'train':'t','orders':[{'stop':'west'}]"},
        {"skip_order", "train", "'train':'t'"},
        {"release", "train", "'train':'t'"},
        {"drive", "train", "'train':'t','speed':3"},
        {"remove_train", "train", "'train':'t'"},
        {"remove_stop", "stop", "'stop':'west'"},
        {"remove_track", "track", "'track':'main'"}};
    Rig *rig = rig_create();
    build_line(rig_join(rig, (Caller){.role = ROLE_PLAYER, .player = "a", .team = "red"}));
    Client *mate = rig_join(rig, (Caller){.role = ROLE_PLAYER, .player = "b", .team = "red"});
    Client *rival = rig_join(rig, (Caller){.role = ROLE_PLAYER, .player = "c"});
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        REFUSED("forbidden", edits[i][1], rival, edits[i][0], "%s", edits[i][2]);
        CALL(mate, edits[i][0], "%s", edits[i][2]);
    }
    rig_destroy(rig);
}

Test(access, only_an_admin_names_an_owner_or_changes_what_has_none) {
    Rig *rig = rig_create();
    Client *admin = rig_admin(rig),
           *player = rig_join(rig, (Caller){.role = ROLE_PLAYER, .player = "p"});
    build_line(admin);
    REFUSED("forbidden", "stop", player, "remove_stop", "'stop':'east'");
    REFUSED("forbidden", "", player, "set_world", " ");
    REFUSED("forbidden", "owner", player, "lay_track", LAY ",'owner':'q'", "a", 50, 9);
    CALL(admin, "lay_track", LAY ",'owner':'p'", "a", 50, 9);
    CALL(player, "remove_track", "'track':'a'");
    rig_destroy(rig);
}

Test(access, a_quota_counts_what_an_owner_has_now) {
    Rig *rig = rig_create();
    Client *player = rig_join(rig, (Caller){.role = ROLE_PLAYER, .player = "p"});
    build_line(player);
    player->caller.quota = (Quota){.track_length = 2100, .tracks = 2, .stops = 2, .trains = 1};
    REFUSED("limit", "", player, "add_train", "'stop':'east','cars':[{'length':9}]");
    REFUSED("limit", "", player, "add_stop", "'track':'main','at':9");
    REFUSED("limit", "", player, "lay_track", LAY, "a", 50, 101);
    CALL(player, "lay_track", LAY, "a", 50, 100);
    REFUSED("limit", "", player, "lift_track", "'track':'main','from':900,'to':950");
    CALL(player, "transaction",
         "'commands':[{'method':'remove_track','params':{'track':'a'}},{'method':'lay_track','"
         "params':{" LAY "}}]",
         "b", 50, 100);
    CALL(rig_admin(rig), "remove_train", "'train':'t'");
    CALL(player, "add_train", "'stop':'east','cars':[{'length':9}]");
    rig_destroy(rig);
}
