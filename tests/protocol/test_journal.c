#include "tests/protocol/rig.h"

static World *replay_all(const Rig *rig) {
    World *world = world_create(20, 1);
    for (char *line = rig->journal.bytes, *record; *line; line = strchr(record, '\n') + 1) {
        uint64_t tick = strtoull(line, &record, 10);
        while (world->railway.tick < tick) world_step(world);
        RailError error;
        cr_assert(journal_replay(world, record, strcspn(record, "\n"), &error), "%s",
                  error.message);
    }
    while (world->railway.tick < rig->world->railway.tick) world_step(world);
    return world;
}

Test(journal, only_a_recorded_request_changes_the_world_and_the_records_replay) {
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        uint64_t random = seed;
        Rig *rig = rig_create();
        Client *player =
            rig_join(rig, (Caller){.role = ROLE_PLAYER, .player = "p", .quota.trains = 4});
        CALL(player, "subscribe", "'detail':'motion'");
        build_playground(player);
        for (int turn = 0; turn < 300; turn++) {
            uint64_t hash = world_hash(rig->world);
            size_t recorded = rig->journal.length;
            try_random_edit(player, &random);
            cr_assert(rig->journal.length > recorded || world_hash(rig->world) == hash, "%s",
                      player->reply_text.bytes);
            rig_step(rig, 5);
        }
        World *twin = replay_all(rig);
        cr_assert_eq(world_hash(twin), world_hash(rig->world));
        world_destroy(twin);
        rig_destroy(rig);
    }
}

Test(journal, a_forced_replay_keeps_the_ids_that_were_made_up) {
    Rig *rig = rig_create();
    Client *admin = rig_admin(rig);
    build_line(admin);
    CALL(admin, "lay_track", "'from':{'x':0,'y':50,'heading':0},'pieces':[{'length':9}]");
    World *stray = world_create(20, 1);
    RailError error;
    cr_assert(journal_force(stray, rig->outcome.record.bytes, rig->outcome.record.length, &error));
    cr_assert_str_eq(network_track(&stray->railway.network, 0)->thing.id->chars,
                     text_at(admin->reply, "result/id"));
    world_destroy(stray);
    rig_destroy(rig);
}

Test(journal, a_damaged_record_is_refused) {
    static const char *const records[] = {
        "{",
        "[]",
        "{\"version\":3,\"method\":\"set_world\",\"params\":{}}",
        "{\"method\":\"get_state\"}",
        "{\"method\":\"step\"}",
        "{\"method\":\"set_world\",\"params\":{\"clearance\":-1}}",
        "{\"method\":\"set_world\",\"owner\":7}"};
    World *world = world_create(20, 1);
    RailError error;
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        cr_assert(!journal_replay(world, records[i], strlen(records[i]), &error), "%s", records[i]);
    }
    world_destroy(world);
}
