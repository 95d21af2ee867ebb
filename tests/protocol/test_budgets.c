/* What one request may cost, and what one owner may keep. */
#include <stdio.h>

#include "tests/protocol/rig.h"

static Rig *rig;
static Client *admin, *player;

static void set_up(void) {
    rig = rig_create();
    admin = rig_admin(rig);
    player = rig_join(rig, (Caller){.role = ROLE_PLAYER, .player = "ann", .quota.bytes = 1 << 20});
}

static void tear_down(void) {
    rig_destroy(rig);
}

TestSuite(budgets, .init = set_up, .fini = tear_down);

/* Lines of 200 m, which all cross at the origin or else lie side by side. The caller frees them. */
static Buffer lines(int count, bool crossing) {
    Buffer commands = {0};
    for (int i = 0; i < count; i++) {
        double angle = crossing ? PI * i / count : 0;
        buffer_printf(&commands,
                      "%s{'method':'lay_track','params':{'pieces':[{'length':200}],"
                      "'from':{'x':%f,'y':%f,'heading':%f}}}",
                      i ? "," : "", -100 * cos(angle), crossing ? -100 * sin(angle) : 10.0 * i,
                      degrees(angle));
    }
    return commands;
}

Test(budgets, work_is_budgeted_by_request_and_never_in_a_replay) {
    Client *viewer = rig_join(rig, (Caller){.role = ROLE_VIEWER});
    Buffer many = lines(3000, false), star = lines(100, true);
    uint64_t empty = world_hash(rig->world);
    CALL(viewer, "transaction", "'dry_run':true,'commands':[%s]", many.bytes);
    cr_assert_str_eq(
        client_try(viewer, "transaction", "'dry_run':true,'commands':[%s]", star.bytes), "limit");
    cr_assert_str_eq(
        client_try(admin, "transaction", "'as':{'player':'bob'},'commands':[%s]", star.bytes),
        "limit");
    cr_assert_eq(world_hash(rig->world), empty);

    CALL(admin, "transaction", "'commands':[%s]", star.bytes);
    World *copy = world_create(20, 1);
    RailError error;
    cr_assert(journal_replay(copy, rig->outcome.record.bytes, rig->outcome.record.length, &error));
    cr_assert_eq(world_hash(copy), world_hash(rig->world));
    world_destroy(copy);
    buffer_free(&many);
    buffer_free(&star);
}

Test(budgets, short_commands_on_a_large_thing_are_counted_by_the_thing) {
    build_line(admin);
    CALL(admin, "add_train",
         "'id':'long','owner':'ann','track':'main','at':1000,'cars':[{'length':0.2,'count':1000}]");
    Buffer commands = {0};
    for (int i = 0; i < 1500; i++)
        buffer_printf(&commands, "%s{'method':'set_train','params':{'train':'long'}}",
                      i ? "," : "");
    cr_assert_str_eq(client_try(player, "transaction", "'commands':[%s]", commands.bytes), "limit");
    buffer_free(&commands);
}

/* Tries a transaction with one command for each of the signals "g0", "g1" and so on. */
static const char *try_on_signals(int count, const char *method, const char *more, bool adds) {
    Buffer commands = {0};
    for (int i = 0; i < count; i++) {
        buffer_printf(&commands, "%s{'method':'%s','params':{'%s':'g%d'%s", i ? "," : "", method,
                      adds ? "id" : "signal", i, more);
        if (adds) buffer_printf(&commands, ",'at':%.2f", 600 + 0.05 * i);
        buffer_printf(&commands, "}}");
    }
    const char *reason = client_try(player, "transaction", "'commands':[%s]", commands.bytes);
    buffer_free(&commands);
    return reason;
}

/* With work that grew as the cube of their number, this would take minutes. */
Test(budgets, many_signals_within_one_claim_can_change_at_once, .timeout = 60) {
    enum { SIGNALS = 10000 };
    build_line(player);
    player->caller.quota.bytes = 0;
    CALL(player, "set_train", "'train':'t','acceleration':100,'max_speed':200,'braking':0.1");
    CALL(player, "set_schedule", "'train':'t','orders':[{'stop':'east'}]");
    rig_step(rig, 40);
    cr_assert_str_eq(try_on_signals(SIGNALS, "add_signal", ",'track':'main'", true), "ok");
    cr_assert_eq(rig->world->railway.leaves.count, SIGNALS);
    cr_assert_str_eq(try_on_signals(SIGNALS, "set_signal", ",'hold':true", false), "ok");
    cr_assert_eq(rig->world->railway.leaves.count, SIGNALS);
    cr_assert_null(world_validate(rig->world));
}

Test(budgets, a_signal_is_counted_by_the_ways_of_the_trains_that_must_heed_it) {
    enum { TRACKS = 16000, SIGNALS = 3000 };
    Buffer line = {0};
    for (int i = 0; i <= TRACKS; i++) {
        buffer_printf(&line,
                      "%s{'method':'lay_track','params':{'id':'k%d','pieces':[{'length':%d}],"
                      "'from':{'x':%d,'y':0,'heading':0}}}",
                      i ? "," : "", TRACKS - i, i < TRACKS ? 10 : 1000, 10 * i);
    }
    CALL(admin, "transaction", "'commands':[%s]", line.bytes);
    buffer_free(&line);
    CALL(admin, "add_stop", "'id':'end','track':'k0','at':900");
    CALL(admin, "add_train",
         "'id':'t','track':'k%d','at':8,'cars':[{'length':5}],'acceleration':100,"
         "'max_speed':200,'braking':0.02",
         TRACKS);
    CALL(admin, "set_schedule", "'train':'t','orders':[{'stop':'end'}]");
    rig_step(rig, 100);
    cr_assert_str_eq(try_on_signals(SIGNALS, "add_signal", ",'track':'k0'", true), "limit");
    CALL(admin, "remove_train", "'train':'t'");
    cr_assert_str_eq(try_on_signals(SIGNALS, "add_signal", ",'track':'k0'", true), "ok");
}

Test(budgets, memory_counts_what_things_expand_to) {
    build_line(player);
    const char *cars = "'cars':[{'length':0.1,'count':200,'meta':{'m':'%03000d'}}]";
    char heavy[4096];
    snprintf(heavy, sizeof heavy, cars, 0);
    CALL(player, "add_train", "'id':'one','track':'main','at':500,%s", heavy);
    REFUSED("limit", "", player, "add_train", "'id':'two','track':'main','at':600,%s", heavy);
    REFUSED("limit", "", player, "set_train", "'train':'t',%s", heavy);
    const char *swap =
        "'dry_run':%s,'commands':[{'method':'remove_train','params':{'train':'one'}},"
        "{'method':'add_train','params':{'id':'two','track':'main','at':600,%s}}]";
    char params[8192];
    snprintf(params, sizeof params, swap, "true", heavy);
    CALL(player, "transaction", "%s", params);
    REFUSED("limit", "", player, "set_train", "'train':'t',%s", heavy);
    snprintf(params, sizeof params, swap, "false", heavy);
    CALL(player, "transaction", "%s", params);
    CALL(admin, "set_owner", "'train':'two','owner':'bob'");
    CALL(player, "set_train", "'train':'t',%s", heavy);
}

Test(budgets, an_owner_over_the_quota_may_still_do_what_adds_nothing) {
    build_line(player);
    player->caller.quota.bytes = 100;
    REFUSED("limit", "", player, "set_meta", "'train':'t','meta':{'a':1}");
    CALL(player, "drive", "'train':'t','speed':5");
    CALL(player, "remove_stop", "'stop':'east'");
}
