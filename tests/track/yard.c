#include "tests/track/yard.h"

Network yard;

void yard_open(void) {
    network_init(&yard);
}

void yard_close(void) {
    expect_valid(&yard);
    network_free(&yard);
}

void expect_valid(const Network *network) {
    const char *broken = network_validate(network);
    if (broken) cr_assert_fail("broken rule: %s", broken);
}

void commit(void) {
    Changes changes = {0};
    network_commit(&yard, &changes);
    ARRAY_EACH (Change, change, &changes) text_release(change->name);
    ARRAY_FREE(&changes);
}

TrackId try_put(Pose start, const PieceShape *pieces, uint32_t count) {
    TrackId id = NO_ID;
    TrackDef def = {.start = start, .pieces = pieces, .piece_count = count};
    return network_lay(&yard, &def, &id, &refusal) ? id : NO_ID;
}

TrackId put(Pose start, const PieceShape *pieces, uint32_t count) {
    TrackId id = try_put(start, pieces, count);
    if (id == NO_ID) cr_assert_fail("%s", refusal.message);
    commit();
    return id;
}

void lift(TrackId id) {
    network_remove(&yard, id);
    commit();
}

const Junction *junction_at(TrackId id, double at) {
    ARRAY_EACH (const Mark, mark, &track_of(id)->marks) {
        if (fabs(mark->at - at) < 0.001) return network_junction(&yard, mark->junction);
    }
    return NULL;
}

uint32_t legs_at(TrackId id, double at) {
    const Junction *junction = junction_at(id, at);
    return junction ? junction->sides[0].count + junction->sides[1].count : 0;
}

static Pose random_start(uint64_t *random, double size) {
    TrackId near = any_track(&yard, random);
    Pose pose = {0};
    if (near == NO_ID || random_below(random, 4) == 0) {
        pose.point.x = random_between(random, -size, size);
        pose.point.y = random_between(random, -size, size);
        pose.point.z = random_below(random, 2) ? 0 : random_between(random, 0, 8);
        pose.heading = random_between(random, 0, 2 * PI);
        return pose;
    }
    double share = clamp(random_between(random, -0.5, 1.5), 0, 1);
    Direction direction = random_below(random, 2) ? FORWARD : BACKWARD;
    pose = network_pose(&yard, (Place){near, direction, share * track_of(near)->length});
    static const double shifts[] = {0, 0, 0.06, 4};
    double shift = shifts[random_below(random, COUNT_OF(shifts))];
    pose.point.x += random_between(random, -shift, shift);
    pose.point.y += random_between(random, -shift, shift);
    return pose;
}

TrackId try_put_at_random(uint64_t *random, double size) {
    PieceShape pieces[4];
    uint32_t count = 1 + random_below(random, COUNT_OF(pieces));
    for (uint32_t i = 0; i < count; i++) {
        double grade = random_below(random, 3) ? 0 : random_between(random, -20, 20);
        double length = random_between(random, 0.01, 1) * size;
        double radius =
            random_between(random, 0.04, 1) * size * (random_below(random, 2) ? 0.25 : 4);
        double angle_deg = degrees(length / radius) * (random_below(random, 2) ? 1 : -1);
        pieces[i] = random_below(random, 3) ? piece_arc(radius, angle_deg, grade)
                                            : piece_straight(length, grade);
    }
    return try_put(random_start(random, size), pieces, count);
}

Buffer save(Network *network) {
    Buffer bytes = {0};
    network_code(network, &(Codec){.output = &bytes});
    return bytes;
}

bool same_bytes(const Buffer *a, const Buffer *b) {
    return a->length == b->length && memcmp(a->bytes, b->bytes, a->length) == 0;
}
