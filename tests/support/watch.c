#include "tests/support/watch.h"

#include "tests/support/layout.h"

#define ROUNDING 2e-5

#define complain(watch, train, ...)                                       \
    ((watch)->complaint.length = 0,                                       \
     buffer_printf(&(watch)->complaint, "%s ", (train)->thing.id->chars), \
     buffer_printf(&(watch)->complaint, __VA_ARGS__), false)

static Point point_under(const World *world, const Train *train, double behind_head) {
    double s = clamp(train->motion.head_s - behind_head, train_tail_s(train) + ROUNDING,
                     train->motion.head_s);
    Place place = way_place(WAY(&train->route.path), s);
    return track_point(world_track(world, place.track), place.at);
}

static bool is_near_an_end(const Train *train, double behind_head, double clearance) {
    return lesser(behind_head, train->motion.body_length - behind_head) <
           2 * clearance + JOIN_SLACK;
}

static bool share_rails(const Train *one, const Train *two) {
    double shared = 0;
    ARRAY_EACH (const Span, own, &one->route.path) {
        Span first = span_clip(own, train_tail_s(one), one->motion.head_s);
        ARRAY_EACH (const Span, other, &two->route.path) {
            Span second = span_clip(other, train_tail_s(two), two->motion.head_s);
            Interval a = span_interval(&first), b = span_interval(&second);
            if (own->track == other->track)
                shared += greater(0, lesser(a.to, b.to) - greater(a.from, b.from));
        }
    }
    return shared > JOIN_DISTANCE;
}

/* Only their ends may be near, and they never overlap. */
static bool is_excused(Watch *watch, const World *world, const Train *one, double a,
                       const Train *two, double b) {
    Sighting *first = &watch->trains.items[one->id], *second = &watch->trains.items[two->id];
    double clearance = world->railway.settings.clearance;
    if (one == two || !(first->may_touch || second->may_touch) ||
        !is_near_an_end(one, a, clearance) || !is_near_an_end(two, b, clearance) ||
        share_rails(one, two))
        return false;
    return first->touches = second->touches = true;
}

/* Walks both centre lines, each time as far as the gap shows to be clear. */
static bool keep_apart(Watch *watch, const World *world, const Train *one, const Train *two) {
    const Settings *settings = &world->railway.settings;
    double least_step = greater(settings->clearance / 30, 0.02), a = 0;
    double own_lead = one == two ? 2 * settings->clearance + 1 : -INFINITY;
    for (;;) {
        Point here = point_under(world, one, a);
        double b = greater(a + own_lead, 0), least_room = INFINITY;
        while (b <= two->motion.body_length) {
            Point there = point_under(world, two, b);
            double gap = point_plan_distance(here, there);
            double room =
                greater(gap - settings->clearance, fabs(here.z - there.z) - settings->headroom);
            if (room < -1e-4 && !is_excused(watch, world, one, a, two, b)) {
                return complain(watch, one, "is %.4f m from %s at (%.2f, %.2f)", gap,
                                two->thing.id->chars, here.x, here.y);
            }
            least_room = lesser(least_room, room);
            if (b == two->motion.body_length) break;
            b = lesser(b + greater(room / 2, least_step), two->motion.body_length);
        }
        if (a == one->motion.body_length) return true;
        a = lesser(a + greater(least_room / 2, least_step), one->motion.body_length);
    }
}

static bool check_clearance(Watch *watch, const World *world) {
    const Train *trains = world->railway.trains.items;
    const Sighting *seen = watch->trains.items;
    for (uint32_t i = 0; i < watch->trains.count; i++) {
        if (trains[i].thing.id == NULL) continue;
        /* A train can only meet itself if its ends are much nearer than its length. */
        double span = point_distance(seen[i].bogies.items[0], ARRAY_LAST(&seen[i].bogies));
        bool coiled =
            !watch->allow_own_tail && span < trains[i].motion.body_length - 2 * CAR_LENGTH;
        for (uint32_t k = coiled ? i : i + 1; k < watch->trains.count; k++) {
            if (trains[k].thing.id == NULL || !(seen[i].moved || seen[k].moved)) continue;
            double reach = trains[i].motion.body_length + trains[k].motion.body_length + 1;
            double apart = point_plan_distance(seen[i].bogies.items[0], seen[k].bogies.items[0]);
            if (apart > reach + world->railway.settings.clearance) continue;
            if (!keep_apart(watch, world, &trains[i], &trains[k])) return false;
        }
    }
    ARRAY_EACH (Sighting, sighting, &watch->trains) {
        if (sighting->moved || sighting->touches) sighting->may_touch = sighting->touches;
        sighting->moved = sighting->touches = false;
    }
    return true;
}

static double limit_over(const Track *track, Interval part) {
    double limit = track->speed_limit > 0 ? track->speed_limit : INFINITY;
    ARRAY_EACH (const SpeedRange, range, &track->speed_ranges) {
        double shared = lesser(range->to, part.to) - greater(range->from, part.from);
        if (shared > ROUNDING) limit = lesser(limit, range->limit);
    }
    return limit;
}

static bool spans_meet(const World *world, const Span *first, const Span *second) {
    Pose out = pose_on(world, first->track, first->to, first->direction);
    Pose in = pose_on(world, second->track, second->from, second->direction);
    return point_distance(out.point, in.point) < 0.5 &&
           trig_sincos(out.heading - in.heading).cos > 0.99;
}

static bool check_rails(Watch *watch, const World *world, const Train *train, bool braking_fully) {
    const double margin = 1e-4;
    double limit = train->stock.performance.max_speed, covered = 0;
    const Span *previous = NULL;
    ARRAY_EACH (const Span, span, &train->route.path) {
        if (span->start_s >= train->motion.head_s - margin) break;
        if (span_end_s(span) <= train_tail_s(train) + margin) continue;
        const Track *track = world_track(world, span->track);
        Span under = span_clip(span, train_tail_s(train) + margin, train->motion.head_s - margin);
        Interval part = span_interval(&under);
        if (track->thing.id == NULL || part.from < -margin || part.to > track->length + margin) {
            return complain(watch, train, "is off the track");
        }
        if (previous && !spans_meet(world, previous, span)) {
            return complain(watch, train, "is split on entering %s", track->thing.id->chars);
        }
        if (train->motion.speed > 0 && !track_allows(track, span->direction)) {
            return complain(watch, train, "runs against %s", track->thing.id->chars);
        }
        limit = lesser(limit, limit_over(track, part));
        covered += part.to - part.from;
        previous = span;
    }
    if (covered < train->motion.body_length - 0.01)
        return complain(watch, train, "overhangs its path");
    if (train->motion.speed <= limit + ROUNDING || braking_fully) return true;
    return complain(watch, train, "does %.6f in a limit of %.6f", train->motion.speed, limit);
}

static bool check_chords(Watch *watch, const Train *train, const Point *bogies) {
    for (uint32_t i = 0; i < train->stock.consist.cars.count; i++) {
        double chord = point_distance(bogies[2 * i], bogies[2 * i + 1]);
        if (fabs(chord - train->stock.consist.cars.items[i].bogie_spacing) <= 1e-6) continue;
        return complain(watch, train, "has the bogies of car %u %.7f apart", i, chord);
    }
    return true;
}

static bool check_motion(Watch *watch, const Train *train, const Sighting *before, double seconds) {
    const Performance *can = &train->stock.performance;
    double change = train->motion.speed - before->speed,
           rolled = train->motion.odometer - before->odometer;
    if (train->motion.speed < 0 || change > can->acceleration * seconds + ROUNDING ||
        -change > can->braking * seconds + ROUNDING) {
        return complain(watch, train, "went from %.7f to %.7f m/s", before->speed,
                        train->motion.speed);
    }
    double uneven = (can->acceleration + can->braking) * seconds * seconds / 2 + 1e-4;
    if (rolled < 0 || fabs(rolled - (train->motion.speed + before->speed) / 2 * seconds) > uneven) {
        return complain(watch, train, "rolled %.6f m at %.6f m/s", rolled, train->motion.speed);
    }
    for (uint32_t i = 0; i < before->bogies.count; i++) {
        double moved = point_distance(before->bogies.items[i], watch->points.items[i]);
        if (moved <= 1.5 * rolled + (rolled > 0 ? 0.25 : 1e-4)) continue;
        return complain(watch, train, "rolled %.4f m, but bogie %u moved %.4f m", rolled, i, moved);
    }
    return true;
}

static bool check_train(Watch *watch, const World *world, const Train *train, double seconds) {
    Sighting *seen = &watch->trains.items[train->id];
    uint32_t count = 2 * train->stock.consist.cars.count;
    ARRAY_RESERVE(&watch->points, count);
    train_bogie_points(train, &world->railway.network, watch->points.items);
    bool known = seen->serial == train->thing.serial;
    bool braking_fully =
        !known ||
        train->motion.speed <= seen->speed - train->stock.performance.braking * seconds + ROUNDING;
    if (known && !check_motion(watch, train, seen, seconds)) return false;
    if (!check_chords(watch, train, watch->points.items)) return false;
    if (!check_rails(watch, world, train, braking_fully)) return false;

    seen->moved |= !known || seconds == 0 || train->motion.odometer != seen->odometer;
    seen->may_touch |= train->motion.on_sight;
    seen->serial = train->thing.serial;
    seen->speed = train->motion.speed;
    seen->odometer = train->motion.odometer;
    ARRAY_RESERVE(&seen->bogies, count);
    memcpy(seen->bogies.items, watch->points.items, count * sizeof(Point));
    seen->bogies.count = count;
    return true;
}

static void note_reformed(Watch *watch, const World *world, const Text *name) {
    TrainId id = world_find(world, KIND_TRAIN, name->chars);
    if (id == NO_ID) return;
    watch_forget(watch, id);
    watch->trains.items[id].may_touch = true;
}

static void follow_couplings(Watch *watch, const World *world) {
    const Events *events = world_events(world);
    if (watch->last_event < events_first_seq(events))
        watch->last_event = events_first_seq(events) - 1;
    while (watch->last_event < events->last_seq) {
        const Event *event = events_get(events, ++watch->last_event);
        if (!event_names_other(event)) continue;
        note_reformed(watch, world, event->train);
        note_reformed(watch, world, event->other);
    }
}

const char *watch_check(Watch *watch, const World *world) {
    const Railway *railway = &world->railway;
    double seconds = (double)(railway->tick - watch->tick) * railway->tick_seconds;
    watch->tick = railway->tick;
    while (watch->trains.count < railway->trains.count) ARRAY_PUSH(&watch->trains, (Sighting){0});
    follow_couplings(watch, world);
    ARRAY_EACH (const Train, train, &railway->trains) {
        if (train->thing.id && !check_train(watch, world, train, seconds))
            return watch->complaint.bytes;
    }
    bool due =
        seconds == 0 || watch->clearance_every == 0 || railway->tick % watch->clearance_every == 0;
    return !due || check_clearance(watch, world) ? NULL : watch->complaint.bytes;
}

void watch_forget(Watch *watch, TrainId id) {
    if (id < watch->trains.count) watch->trains.items[id].serial = 0;
}

void watch_free(Watch *watch) {
    ARRAY_EACH (Sighting, sighting, &watch->trains) ARRAY_FREE(&sighting->bogies);
    ARRAY_FREE(&watch->trains);
    ARRAY_FREE(&watch->points);
    buffer_free(&watch->complaint);
    *watch = (Watch){0};
}
