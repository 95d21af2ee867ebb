/* Edits drawn from a few names, so that things often collide, vanish and come back. */
#include "core/base/hash.h"
#include "tests/protocol/rig.h"

typedef struct {
    Client *client;
    uint32_t track, other_track, stop, other_stop, train, at, coin;
    const char *meta;
} Draw;

static void lay_free(const Draw *draw) {
    client_try(draw->client, "lay_track",
               "'id':'k%u','from':{'x':%u,'y':%u,'heading':%u},'pieces':[{'length':400}]%s",
               draw->track, 40 * draw->stop, draw->at, 90 * draw->coin, draw->meta);
}

static void lay_link(const Draw *draw) {
    client_try(
        draw->client, "lay_track",
        "'from':{'track':'k%u','at':%u},'to':{'track':'k%u','at':'end'},'radius':40,'id':'k%u'",
        draw->track, draw->at, draw->other_track, 4 + draw->stop);
}

static void remove_track(const Draw *draw) {
    client_try(draw->client, "remove_track", "'track':'k%u'", draw->track);
}

static void lift_track(const Draw *draw) {
    client_try(draw->client, "lift_track", "'track':'k%u','from':%u,'to':%u", draw->track,
               draw->coin * draw->at, draw->coin * draw->at + 20);
}

static void limit_track(const Draw *draw) {
    client_try(draw->client, "set_track", "'track':'k%u','speed_limit':%s%s", draw->track,
               draw->coin ? "6" : "null", draw->at % 2 ? ",'from':50,'to':90" : "");
}

static void add_stop(const Draw *draw) {
    client_try(draw->client, "add_stop", "'id':'s%u','track':'k%u','at':%u,'length':30%s%s%s",
               draw->stop, draw->track, draw->at, draw->coin ? ",'station':'S'" : "",
               draw->at % 3 == 0 ? ",'depot':true" : "", draw->meta);
}

static void replace_stop(const Draw *draw) {
    client_try(draw->client, "transaction",
               "'dry_run':%s,'commands':[{'method':'remove_stop','params':{'stop':'s%u'}},"
               "{'method':'add_stop','params':{'id':'s%u','track':'k%u','at':%u%s}}]",
               draw->coin ? "true" : "false", draw->stop, draw->stop, draw->track, draw->at,
               draw->meta);
}

static void add_train(const Draw *draw) {
    client_try(draw->client, "add_train",
               "'id':'t%u','track':'k%u','at':%u,'acceleration':3,'braking':3,'cars':[{'length':12,"
               "'count':3}]%s",
               draw->train, draw->track, draw->at, draw->meta);
}

static void add_train_at_stop(const Draw *draw) {
    client_try(draw->client, "add_train",
               "'id':'t%u','stop':'s%u','acceleration':3,'braking':3,'cars':[{'length':12}]",
               draw->train, draw->stop);
}

static void change_stop(const Draw *draw) {
    static const char *const changes[] = {"'limit':0", "'limit':1", "'limit':null",
                                          "'station':null"};
    client_try(draw->client, "set_stop", "'stop':'s%u',%s", draw->stop,
               changes[draw->at % COUNT_OF(changes)]);
}

static void change_class(const Draw *draw) {
    client_try(draw->client, "set_track", "'track':'k%u',%s", draw->track,
               draw->coin ? "'only':['tram'],'preferred':'forward'"
                          : "'only':null,'preferred':null");
    client_try(draw->client, "set_train", "'train':'t%u',%s", draw->train,
               draw->at % 2 ? "'class':'tram','priority':3" : "'class':null,'priority':null");
}

static void remove_train(const Draw *draw) {
    client_try(draw->client, "remove_train", "'train':'t%u'", draw->train);
}

static void change_train(const Draw *draw) {
    client_try(draw->client, "set_train", "'train':'t%u',%s", draw->train,
               draw->at % 3 == 0 ? "'cars':[{'length':9,'count':2}]"
               : draw->coin
                   ? "'traction':null"
                   : "'traction':{'mass':1e4,'force':[[0,3e4],[30,0]],'resistance':[0,0,1]}");
}

static void schedule(const Draw *draw) {
    client_try(
        draw->client, "set_schedule",
        "'train':'t%u','orders':[{'stop':'s%u','dwell':1,'optional':%s},{'stop':'s%u','hold':%s}]",
        draw->train, draw->stop, draw->coin ? "true" : "false", draw->other_stop,
        draw->at % 4 == 0 ? "true" : "false");
}

static void hurry(const Draw *draw) {
    client_try(draw->client, draw->coin ? "release" : "skip_order", "'train':'t%u'", draw->train);
}

static void drive(const Draw *draw) {
    client_try(draw->client, "drive",
               "'train':'t%u',%s,'turn':'random','direction':'%s','couple':%s", draw->train,
               draw->at % 3 ? "'speed':15" : "'throttle':0.5", draw->coin ? "back" : "ahead",
               draw->at % 2 ? "true" : "false");
}

static void shunt(const Draw *draw) {
    if (draw->at % 3 == 0) {
        client_try(draw->client, "set_schedule",
                   "'train':'t%u','orders':[{'couple':'t%u'},{'stop':'s%u','uncouple':1}]",
                   draw->train, draw->stop, draw->other_stop);
    } else if (draw->coin) {
        client_try(draw->client, "uncouple", "'train':'t%u','after_car':0,'id':'t%u'", draw->train,
                   draw->stop);
    } else {
        client_try(draw->client, "couple", "'train':'t%u','other':'t%u'", draw->train, draw->stop);
    }
}

static void change_signal(const Draw *draw) {
    if (draw->at % 4 == 0) {
        client_try(draw->client, "remove_signal", "'signal':'g%u'", draw->stop);
    } else if (draw->at % 4 == 1) {
        client_try(draw->client, "set_signal", "'signal':'g%u','hold':%s", draw->stop,
                   draw->coin ? "true" : "false");
    } else {
        client_try(draw->client, "add_signal", "'id':'g%u','track':'k%u','at':%u%s", draw->stop,
                   draw->track, draw->at, draw->meta);
    }
}

static void set_meta(const Draw *draw) {
    static const char *const targets[] = {"'train':'t", "'stop':'s", "'track':'k", "'junction':'j",
                                          "'car':1,'train':'t"};
    client_try(draw->client, "set_meta", "%s%u'%s", targets[draw->at % COUNT_OF(targets)],
               draw->stop, draw->meta[0] ? draw->meta : ",'meta':null");
}

void try_random_edit(Client *client, uint64_t *random) {
    static void (*const edits[])(const Draw *) = {
        lay_free,    lay_free,     lay_link,     lay_link, remove_track,  lift_track,
        limit_track, add_stop,     add_stop,     add_stop, replace_stop,  add_train,
        add_train,   remove_train, change_train, schedule, schedule,      schedule,
        hurry,       drive,        drive,        set_meta, set_meta,      add_train_at_stop,
        change_stop, change_class, shunt,        shunt,    change_signal, change_signal};
    static const char *const metas[] = {"", ",'meta':{'a':1,'deep':{'x':1}}",
                                        ",'meta':{'deep':{'y':[2]}}"};
    Draw draw = {.client = client};
    draw.track = random_below(random, 8);
    draw.other_track = random_below(random, 8);
    draw.stop = random_below(random, 5);
    draw.other_stop = random_below(random, 5);
    draw.train = random_below(random, 5);
    draw.at = 40 + random_below(random, 320);
    draw.coin = random_below(random, 2);
    draw.meta = metas[random_below(random, COUNT_OF(metas))];
    edits[random_below(random, COUNT_OF(edits))](&draw);
}

void build_playground(Client *client) {
    CALL(client, "lay_track",
         "'id':'k0','from':{'x':100,'y':20,'heading':0},'pieces':[{'length':300,'grade':1},"
         "{'radius':60,'angle':180},{'length':300,'grade':-1},{'radius':60,'angle':180}]");
    for (int i = 0; i < 3; i++) {
        CALL(client, "add_stop", "'id':'s%d','track':'k0','at':%d,'length':40,'depot':%s", i,
             100 + 300 * i, i == 1 ? "true" : "false");
        CALL(client, "add_train", "'id':'t%d','stop':'s%d','cars':[{'length':12,'count':3}]", i, i);
        CALL(client, "set_schedule", "'train':'t%d','orders':[{'stop':'s%d'},{'stop':'s0'}]", i, i);
    }
}

uint64_t seed_count(void) {
    const char *wanted = getenv("SWITCHBACK_TEST_SEEDS");
    return wanted ? strtoull(wanted, NULL, 10) : 3;
}
