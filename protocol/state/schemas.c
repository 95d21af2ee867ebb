#include "protocol/state/schemas.h"

#include "core/base/limits.h"
#include "core/world.h"

#define ANY_LIST(of) LIST(of, 0, UNBOUNDED)
#define OWNER OPTIONAL("owner", &id_schema, "The team or player that may change it.")
#define META OPTIONAL("meta", &meta_schema, "The game's own data.")

const char *const status_words[] = {"idle",     "running", "dwelling", "waiting",
                                    "no_route", "stalled", "stored",   NULL};
const char *const event_words[] = {"arrived",  "departed",  "passed",  "reversed", "rerouted",
                                   "no_route", "deadlock",  "stalled", "removed",  "delayed",
                                   "coupled",  "uncoupled", NULL};
const char *const cause_words[] = {"dwell",    "timetable", "headway",   "hold",
                                   "train",    "stop_full", "stop_gone", "not_connected",
                                   "one_way",  "curve",     "class",     "cannot_reverse",
                                   "too_long", "grade",     "buffer",    "access",
                                   "turnout",  "signal",    NULL};
const char *const order_words[] = {"stop", "station", "via", "couple", NULL};
const char *const turn_words[] = {"straight", "left", "right", "random", NULL};

_Static_assert(COUNT_OF(status_words) == STATUS_COUNT + 1, "every status needs a word");
_Static_assert(COUNT_OF(event_words) == EVENT_TYPE_COUNT + 1, "every event needs a word");
_Static_assert(COUNT_OF(cause_words) == CAUSE_COUNT, "every cause but none needs a word");

/* Values that commands take. */

const Schema meta_schema = {
    .type = TYPE_META,
    .name = "Meta",
    .summary = "Any object of up to 4 KiB with no null in it. Its numbers keep every digit.",
    .max = MAX_META_BYTES,
};

const Schema label_schema = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(
        OPTIONAL("id", &id_schema, "Its name, unique within its kind. Made up if left out."),
        OPTIONAL("owner", &id_schema, "Whose it is. Only an admin may name another owner."), META),
};

const Schema coordinate_schema = {
    .type = TYPE_NUMBER, .min = -MAX_COORDINATE, .max = MAX_COORDINATE};
const Schema speed_schema = {.type = TYPE_NUMBER, .min = MIN_SPEED, .max = MAX_SPEED};

const Schema at_schema = {
    .type = TYPE_EITHER,
    .name = "At",
    .summary = "A distance along a track, or one of its ends.",
    .options = OPTIONS(NUMBER(0, MAX_TRACK_LENGTH), WORD("start", "end")),
};

const Schema direction_schema = {
    .type = TYPE_WORD,
    .name = "Direction",
    .summary = "Along a track: forward is the way in which `at` grows.",
    .words = WORDS("forward", "backward"),
};

const Schema classes_schema = {.type = TYPE_ARRAY, .item = &id_schema, .max = MAX_CLASSES};
const Schema priority_schema = {.type = TYPE_INTEGER, .min = -MAX_PRIORITY, .max = MAX_PRIORITY};
const Schema limit_schema = {.type = TYPE_INTEGER, .max = MAX_TRAINS};

static const Schema force_point_schema = {
    .type = TYPE_TUPLE,
    .fields = FIELDS(REQUIRED("speed", NUMBER(0, 10 * MAX_SPEED), "Metres a second."),
                     REQUIRED("newtons", NUMBER(0, MAX_FORCE), "The pull at that speed.")),
};

const Schema force_schema = {
    .type = TYPE_ARRAY, .item = &force_point_schema, .min = 1, .max = MAX_FORCE_POINTS};

const Schema resistance_schema = {
    .type = TYPE_TUPLE,
    .fields = FIELDS(REQUIRED("a", NUMBER(0, MAX_FORCE), "The constant term."),
                     REQUIRED("b", NUMBER(0, MAX_FORCE), "The factor of v."),
                     REQUIRED("c", NUMBER(0, MAX_FORCE), "The factor of v squared.")),
};

const Schema traction_schema = {
    .type = TYPE_OBJECT,
    .name = "Traction",
    .summary = "Makes acceleration depend on weight, pull, resistance and the grade.",
    .fields = FIELDS(
        REQUIRED("mass", NUMBER(MIN_MASS, MAX_MASS), "Kilograms."),
        DEFAULTED("rotating_factor", NUMBER(1, 100), "1", "Adds the inertia of turning parts."),
        REQUIRED("force", &force_schema,
                 "[speed, newtons] by rising speed; linear between them, constant beyond."),
        REQUIRED("resistance", &resistance_schema, "a + b v + c v^2, in newtons.")),
};

const Schema part_schema = {
    .type = TYPE_WORD, .name = "TrainPart", .words = WORDS("front", "rear")};

const Schema order_schema = {
    .type = TYPE_OBJECT,
    .name = "Order",
    .summary = "Has one of stop, station, via and couple. A via takes only optional and meta.",
    .fields = FIELDS(
        OPTIONAL("stop", &id_schema, "Halt at this stop."),
        OPTIONAL("station", &id_schema, "Halt at any platform of this station."),
        OPTIONAL("via", &id_schema, "Pass this stop."),
        OPTIONAL("couple", &id_schema, "Go to this train of the same owner's, and couple to it."),
        OPTIONAL("uncouple", INTEGER(0, MAX_CARS - 2),
                 "On arrival, uncouple the cars after this index."),
        OPTIONAL("keep", &part_schema,
                 "The part that goes on with these orders; by default the front."),
        OPTIONAL("as", &id_schema, "The name of the train that the other part makes."),
        DEFAULTED("dwell", NUMBER(0, MAX_WAIT), "0", "Seconds to stand there."),
        DEFAULTED("hold", &boolean_schema, "false", "Stay until released."),
        OPTIONAL("depart_at", NUMBER(0, MAX_WAIT),
                 "Leave no sooner than this many seconds after tick 0."),
        OPTIONAL("depart_every", NUMBER(0, MAX_WAIT),
                 "Leave only at depart_at plus a multiple of this."),
        OPTIONAL("headway", NUMBER(0, MAX_WAIT),
                 "Leave at least this long after the last train that did."),
        OPTIONAL("late_tolerance", NUMBER(0, MAX_WAIT),
                 "A train that misses a depart_every time by no more than this leaves at once."),
        DEFAULTED("optional", &boolean_schema, "false",
                  "Pass over it if it has no route or no place."),
        META),
};

/* Track */

const Schema pose_schema = {
    .type = TYPE_OBJECT,
    .name = "Pose",
    .fields = FIELDS(REQUIRED("x", &number_schema, "East."),
                     REQUIRED("y", &number_schema, "North."), REQUIRED("z", &number_schema, "Up."),
                     REQUIRED("heading", NUMBER(0, 360), "Degrees anticlockwise from east.")),
};

const Schema place_schema = {
    .type = TYPE_OBJECT,
    .name = "Place",
    .fields = FIELDS(REQUIRED("track", &id_schema, "The track."),
                     REQUIRED("at", &number_schema, "The distance along it."),
                     REQUIRED("direction", &direction_schema, "The way along it.")),
};

static const Schema leg_schema = {
    .type = TYPE_OBJECT,
    .name = "Leg",
    .summary = "A stretch of one track. It runs backward if `to` is less than `from`.",
    .fields = FIELDS(REQUIRED("track", &id_schema, "The track."),
                     REQUIRED("from", &number_schema, "Where the stretch begins."),
                     REQUIRED("to", &number_schema, "Where it ends.")),
};

const Schema legs_schema = {.type = TYPE_ARRAY, .item = &leg_schema, .max = UNBOUNDED};

static const Schema piece_schema = {
    .type = TYPE_OBJECT,
    .name = "Piece",
    .summary = "A straight, or an arc if it has a radius.",
    .fields = FIELDS(REQUIRED("length", &number_schema, "In plan."),
                     OPTIONAL("radius", &number_schema, "Of an arc."),
                     OPTIONAL("angle", &number_schema, "Degrees; positive turns left."),
                     REQUIRED("grade", &number_schema, "Percent.")),
};

static const Schema speed_range_schema = {
    .type = TYPE_OBJECT,
    .name = "SpeedRange",
    .fields = FIELDS(REQUIRED("from", &number_schema, "Where the limit begins."),
                     REQUIRED("to", &number_schema, "Where it ends."),
                     REQUIRED("speed_limit", &number_schema, "Metres a second.")),
};

const Schema track_schema = {
    .type = TYPE_OBJECT,
    .name = "Track",
    .fields =
        FIELDS(REQUIRED("length", &number_schema, "In plan."),
               REQUIRED("start", &pose_schema, "Its pose at 0."),
               REQUIRED("end", &pose_schema, "Its pose at `length`."),
               REQUIRED("one_way", &boolean_schema, "Trains may only go forward."),
               OPTIONAL("preferred", &direction_schema, "Routes that go the other way cost more."),
               OPTIONAL("only", &classes_schema, "The classes of train that may use it."),
               OPTIONAL("speed_limit", &number_schema, "Over the whole track."),
               OPTIONAL("speed_limits", ANY_LIST(&speed_range_schema),
                        "Over parts of it. The lower limit holds."),
               REQUIRED("pieces", ANY_LIST(&piece_schema), "From start to end."), OWNER, META),
};

static const Schema sides_schema = {
    .type = TYPE_TUPLE,
    .fields =
        FIELDS(REQUIRED("behind", ANY_LIST(&place_schema), "Legs that leave against the heading."),
               REQUIRED("ahead", ANY_LIST(&place_schema), "Legs that leave along it.")),
};

static const Schema junction_schema = {
    .type = TYPE_OBJECT,
    .name = "Junction",
    .summary = "A track's end or a join. Trains pass from one side to the other.",
    .base = &pose_schema,
    .fields =
        FIELDS(REQUIRED("sides", &sides_schema, "Its legs, each leading away from it."),
               OPTIONAL("lock", ANY_LIST(&place_schema), "The legs that it is locked to."),
               OPTIONAL("position", ANY_LIST(&place_schema),
                        "The two legs that a turnout's blades connect. Only with `positions`."),
               META),
};

static const Schema signal_schema = {
    .type = TYPE_OBJECT,
    .name = "Signal",
    .summary = "It governs the trains that pass it in its direction.",
    .base = &place_schema,
    .fields =
        FIELDS(REQUIRED("hold", &boolean_schema, "It stops every train that still can stop."),
               REQUIRED("aspect", WORD("stop", "clear"), "Clear while a train has leave to pass."),
               OWNER, META),
};

const Schema stop_schema = {
    .type = TYPE_OBJECT,
    .name = "Stop",
    .fields =
        FIELDS(REQUIRED("track", &id_schema, "The track that its centre is on."),
               REQUIRED("at", &number_schema, "Its centre."),
               REQUIRED("length", &number_schema, "Along the track."),
               OPTIONAL("station", &id_schema, "The station that it is a platform of."),
               OPTIONAL("over_joins", &boolean_schema, "It may reach past its track's ends."),
               OPTIONAL("legs", &legs_schema, "What it covers, if over_joins."),
               OPTIONAL("depot", &boolean_schema, "Trains that halt here leave the track."),
               OPTIONAL("limit", &limit_schema, "How many trains may be bound for it at once."),
               OWNER, META),
};

/* Trains */

static const Schema car_schema = {
    .type = TYPE_OBJECT,
    .name = "Car",
    .fields = FIELDS(REQUIRED("length", &number_schema, "Over couplers."),
                     REQUIRED("bogie_spacing", &number_schema, "In a straight line."),
                     REQUIRED("engine", &boolean_schema, "A train that it leads is not pushing."),
                     CAR_FIELDS, META),
};

static const Schema schedule_schema = {
    .type = TYPE_OBJECT,
    .name = "Schedule",
    .fields = FIELDS(REQUIRED("orders", ANY_LIST(&order_schema), "Empty if the train has none."),
                     REQUIRED("repeat", &boolean_schema, "Start again after the last.")),
};

const Schema turn_schema = {.type = TYPE_WORD, .name = "Turn", .words = turn_words};

static const Schema drive_schema = {
    .type = TYPE_OBJECT,
    .name = "Drive",
    .fields =
        FIELDS(OPTIONAL("speed", &number_schema,
                        "The speed that it makes for, unless it is driven by throttle."),
               OPTIONAL("throttle", &number_schema, "The share of its force that it uses."),
               OPTIONAL("brake", &number_schema, "The share of its braking that it uses."),
               REQUIRED("turn", &turn_schema, "Its choice at turnouts."),
               OPTIONAL("couple", &boolean_schema, "It will couple to the train that it comes to."),
               OPTIONAL("reversing", &boolean_schema, "It has yet to stop and reverse.")),
};

static const Schema status_schema = {.type = TYPE_WORD, .name = "Status", .words = status_words};

static const Schema cause_schema = {.type = TYPE_WORD, .name = "Cause", .words = cause_words};

static const Schema why_schema = {
    .type = TYPE_OBJECT,
    .name = "Why",
    .summary = "Why a train stands, or has no route.",
    .fields = FIELDS(
        REQUIRED("cause", &cause_schema, "What it waits for, or what is in its way."),
        OPTIONAL("until", &number_schema, "The soonest that it leaves, on the world's clock."),
        OPTIONAL("track", &id_schema, "The track to look at."),
        OPTIONAL("at", &number_schema, "The distance along it."),
        OPTIONAL("signal", &id_schema, "The signal that it stands at.")),
};

static const Schema any_train_schema = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(
        REQUIRED("cars", ANY_LIST(&car_schema), "In the order in which it was built."),
        REQUIRED("length", &number_schema, "The sum of its cars'."),
        REQUIRED("max_speed", &number_schema, "Metres a second."),
        REQUIRED("acceleration", &number_schema, "The most, in metres a second squared."),
        REQUIRED("braking", &number_schema, "The most, in metres a second squared."),
        REQUIRED("can_reverse", &boolean_schema, "It may swap head and tail."),
        OPTIONAL("powered", &boolean_schema, "False if it cannot move by itself; else absent."),
        OPTIONAL("priority", &priority_schema, "The higher goes first; 0 if unset."),
        OPTIONAL("class", &id_schema, "What a track's `only` must list."),
        OPTIONAL("traction", &traction_schema, "Its weight and pull."),
        REQUIRED("schedule", &schedule_schema, "Its orders."),
        OPTIONAL("drive", &drive_schema, "What its driver asks for, while it is driven."), OWNER,
        META, REQUIRED("order", &count_schema, "The index of its present order."),
        REQUIRED("status", &status_schema, "What it is doing."),
        REQUIRED("reversed", &boolean_schema, "The last car leads."),
        OPTIONAL("waiting_for", ANY_LIST(&id_schema), "The trains in its way, while it waits."),
        OPTIONAL("depot", &id_schema, "Where it is stored."),
        OPTIONAL("why", &why_schema, "Why it stands.")),
};

const Schema signal_ahead_schema = {
    .type = TYPE_OBJECT,
    .name = "SignalAhead",
    .fields = FIELDS(
        REQUIRED("signal", &id_schema, "The signal."),
        REQUIRED("distance", &number_schema, "From the head."),
        REQUIRED("aspect", WORD("stop", "clear"), "Clear once this train has leave to pass.")),
};

const Schema turnout_ahead_schema = {
    .type = TYPE_OBJECT,
    .name = "TurnoutAhead",
    .fields = FIELDS(REQUIRED("junction", &id_schema, "The turnout."),
                     REQUIRED("distance", &number_schema, "From the head.")),
};

static const Schema outlook_schema = {
    .type = TYPE_OBJECT,
    .name = "Outlook",
    .summary = "What a driver sees. Distances are from the head.",
    .fields = FIELDS(OUTLOOK_FIELDS, REQUIRED("legs", &legs_schema, "The way ahead.")),
};

static const Schema bogie_schema = {
    .type = TYPE_TUPLE,
    .name = "Bogie",
    .fields = FIELDS(REQUIRED("x", &number_schema, "East."),
                     REQUIRED("y", &number_schema, "North."), REQUIRED("z", &number_schema, "Up.")),
};

static const Schema turnout_schema = {
    .type = TYPE_OBJECT,
    .name = "Turnout",
    .fields = FIELDS(REQUIRED("junction", &id_schema, "The turnout."),
                     REQUIRED("from", &id_schema, "The track that the train comes in by."),
                     REQUIRED("to", &id_schema, "The track that it leaves by.")),
};

const Schema train_schema = {
    .type = TYPE_OBJECT,
    .name = "Train",
    .base = &any_train_schema,
    .fields =
        FIELDS(REQUIRED("speed", NUMBER(0, UNBOUNDED), "Metres a second."),
               REQUIRED("odometer", NUMBER(0, UNBOUNDED), "How far its head has rolled."),
               OPTIONAL("head", &place_schema,
                        "Its leading end. A stored train has no head, bogies or turnouts."),
               OPTIONAL("bogies", ANY_LIST(&bogie_schema), "Two a car, in the order of `cars`."),
               OPTIONAL("turnouts", ANY_LIST(&turnout_schema), "Those under it, head first."),
               OPTIONAL("outlook", &outlook_schema, "The view ahead, while it is driven.")),
};

static const Schema path_piece_schema = {
    .type = TYPE_TUPLE,
    .name = "PathPiece",
    .summary = "Without x, y, z and heading, it begins where the one before ends.",
    .fields = FIELDS(REQUIRED("length", &number_schema, "Length in plan."),
                     OPTIONAL("angle", &number_schema, "Degrees turned; positive is left."),
                     OPTIONAL("grade", &number_schema, "Grade in percent."),
                     OPTIONAL("x", &number_schema, "x at its start."),
                     OPTIONAL("y", &number_schema, "y at its start."),
                     OPTIONAL("z", &number_schema, "z at its start."),
                     OPTIONAL("heading", &number_schema, "Heading at its start.")),
};

static const Schema path_schema = {
    .type = TYPE_OBJECT,
    .name = "Path",
    .fields = FIELDS(REQUIRED("start", &number_schema, "Where it begins, on the odometer's scale."),
                     REQUIRED("pieces", ANY_LIST(&path_piece_schema), "From the tail onwards.")),
};

static const Schema law_schema = {
    .type = TYPE_TUPLE,
    .name = "Law",
    .fields = FIELDS(REQUIRED("tick", &count_schema, "The tick that it holds from."),
                     REQUIRED("odometer", &number_schema, "The odometer then."),
                     REQUIRED("speed", &number_schema, "The speed then."),
                     REQUIRED("acceleration", &number_schema, "The acceleration then."),
                     REQUIRED("jerk", &number_schema, "The change of acceleration in a second."),
                     REQUIRED("duration", &number_schema, "Seconds until the speed holds.")),
};

const Schema motion_train_schema = {
    .type = TYPE_OBJECT,
    .name = "MotionTrain",
    .summary = "A train as the motion detail shows it.",
    .base = &any_train_schema,
    .fields = FIELDS(
        OPTIONAL("path", &path_schema, "The rails under it and ahead of it, unless it is stored."),
        REQUIRED("law", &law_schema, "How it moves along them.")),
};

/* Results */

static const Schema join_schema = {
    .type = TYPE_OBJECT,
    .name = "Join",
    .summary = "A place where a new track joins another, or itself.",
    .fields = FIELDS(REQUIRED("track", &id_schema, "The new track."),
                     REQUIRED("at", &number_schema, "The distance along it."),
                     REQUIRED("junction", &id_schema, "The junction there."),
                     REQUIRED("other", &id_schema, "The track that it joins."),
                     REQUIRED("other_at", &number_schema, "The distance along that.")),
};

const Schema joins_schema = {.type = TYPE_ARRAY, .item = &join_schema, .max = UNBOUNDED};

static const Schema conflict_schema = {
    .type = TYPE_OBJECT,
    .name = "Conflict",
    .fields =
        FIELDS(REQUIRED("track", &id_schema, "The other track."), OWNER,
               REQUIRED("stops", ANY_LIST(&id_schema), "Its stops that reach into the conflict.")),
};

const Schema conflicts_schema = {.type = TYPE_ARRAY, .item = &conflict_schema, .max = UNBOUNDED};

const Schema track_result_schema = {
    .type = TYPE_OBJECT,
    .name = "TrackResult",
    .base = &track_schema,
    .fields = FIELDS(REQUIRED("id", &id_schema, "Its name."),
                     OPTIONAL("joins", &joins_schema, "What it joins. Only in a transaction."),
                     OPTIONAL("conflicts", &conflicts_schema,
                              "Tracks that it is in conflict with. Only in a transaction.")),
};

const Schema stop_result_schema = {
    .type = TYPE_OBJECT,
    .name = "StopResult",
    .base = &stop_schema,
    .fields = FIELDS(REQUIRED("id", &id_schema, "Its name.")),
};

const Schema signal_result_schema = {
    .type = TYPE_OBJECT,
    .name = "SignalResult",
    .base = &signal_schema,
    .fields = FIELDS(REQUIRED("id", &id_schema, "Its name.")),
};

const Schema junction_result_schema = {
    .type = TYPE_OBJECT,
    .name = "JunctionResult",
    .base = &junction_schema,
    .fields = FIELDS(REQUIRED("id", &id_schema, "Its name.")),
};

const Schema train_result_schema = {
    .type = TYPE_OBJECT,
    .name = "TrainResult",
    .base = &train_schema,
    .fields = FIELDS(REQUIRED("id", &id_schema, "Its name.")),
};

const Schema error_data_schema = {
    .type = TYPE_OBJECT,
    .name = "ErrorData",
    .summary = "The `data` of an error.",
    .fields = FIELDS(REQUIRED("reason", &text_schema, "One of the keys of components.errors."),
                     OPTIONAL("path", &text_schema, "The parameter at fault."),
                     OPTIONAL("train", &id_schema, "The train in the way."),
                     OPTIONAL("why", &why_schema, "Why there is no route."),
                     OPTIONAL("index", &count_schema, "The command at fault in a transaction.")),
};

/* The state and its deltas */

const Schema state_schema = {
    .type = TYPE_OBJECT,
    .name = "State",
    .fields = FIELDS(
        REQUIRED("tracks", MAP(&track_schema, UNBOUNDED), "By id."),
        REQUIRED("junctions", MAP(&junction_schema, UNBOUNDED), "By id."),
        REQUIRED("stops", MAP(&stop_schema, UNBOUNDED), "By id."),
        OPTIONAL("signals", MAP(&signal_schema, UNBOUNDED), "By id, once the world has had one."),
        REQUIRED("trains", MAP(&train_schema, UNBOUNDED), "By id.")),
};

const Schema route_by_schema = {
    .type = TYPE_WORD, .name = "RouteBy", .words = WORDS("distance", "time")};

const Schema access_schema = {.type = TYPE_WORD, .words = WORDS("open", "owner")};

const Schema settings_schema = {
    .type = TYPE_OBJECT,
    .name = "Settings",
    .fields = FIELDS(
        REQUIRED("reversal_penalty", &number_schema, "Metres added to a route for a reversal."),
        REQUIRED("push_penalty", &number_schema,
                 "The extra cost of a metre with no engine leading."),
        REQUIRED("clearance", &number_schema, "Trains keep this far apart in plan."),
        REQUIRED("headroom", &number_schema, "Unless they are this far apart in height."),
        OPTIONAL("lateral_acceleration", &number_schema, "Limits speed on curves."),
        OPTIONAL("delayed_after", &number_schema,
                 "Seconds of waiting before `delayed`; 600 if unset."),
        OPTIONAL("access", &access_schema, "Who may use an owner's track; open if unset."),
        OPTIONAL("route_by", &route_by_schema, "What a route's cost measures; distance if unset."),
        OPTIONAL("wrong_way_penalty", &number_schema,
                 "The extra cost of a metre against a track's preferred direction; 1 if unset.")),
};

static const Schema clock_schema = {
    .type = TYPE_OBJECT,
    .name = "Clock",
    .fields = FIELDS(REQUIRED("paused", &boolean_schema, "Only `step` moves time."),
                     REQUIRED("speed", &number_schema, "Simulated seconds to a real one."),
                     REQUIRED("tick_rate", &count_schema, "Ticks to a simulated second.")),
};

static const Schema event_type_schema = {
    .type = TYPE_WORD, .name = "EventType", .words = event_words};

static const Schema event_schema = {
    .type = TYPE_OBJECT,
    .name = "Event",
    .fields = FIELDS(
        REQUIRED("type", &event_type_schema, "What happened."),
        REQUIRED("tick", &count_schema, "When."),
        REQUIRED("seq", &count_schema, "Counts the world's events from 1."),
        OPTIONAL("train", &id_schema, "In every event but deadlock."),
        OPTIONAL("stop", &id_schema, "In arrived, departed and passed."),
        OPTIONAL("order", &count_schema, "In the same, the index of the order that was served."),
        OPTIONAL("other", &id_schema,
                 "In coupled, the train that is gone; in uncoupled, the new one."),
        OPTIONAL("why", &why_schema, "In no_route."),
        OPTIONAL("trains", ANY_LIST(&id_schema), "In deadlock.")),
};

#define PATCH_OF(thing) (&(const Schema){.type = TYPE_PATCH, .item = (thing)})

static const Schema train_patch_schema = {
    .type = TYPE_EITHER,
    .options = OPTIONS(PATCH_OF(&train_schema), PATCH_OF(&motion_train_schema)),
};

static const Schema patch_schema = {
    .type = TYPE_OBJECT,
    .name = "Patch",
    .summary = "A JSON Merge Patch (RFC 7386) of the state.",
    .fields = FIELDS(OPTIONAL("tracks", MAP(PATCH_OF(&track_schema), UNBOUNDED), "By id."),
                     OPTIONAL("junctions", MAP(PATCH_OF(&junction_schema), UNBOUNDED), "By id."),
                     OPTIONAL("stops", MAP(PATCH_OF(&stop_schema), UNBOUNDED), "By id."),
                     OPTIONAL("signals", MAP(PATCH_OF(&signal_schema), UNBOUNDED), "By id."),
                     OPTIONAL("trains", MAP(&train_patch_schema, UNBOUNDED), "By id.")),
};

const Schema delta_schema = {
    .type = TYPE_OBJECT,
    .name = "Delta",
    .summary = "The params of the notification `delta`.",
    .fields =
        FIELDS(REQUIRED("tick", &count_schema, "The tick at which all of it is true."),
               OPTIONAL("reset", &boolean_schema, "Empty the mirror first."),
               OPTIONAL("clock", &clock_schema, "In the first delta, and when it changes."),
               OPTIONAL("settings", &settings_schema, "In the first delta, and when they change."),
               OPTIONAL("patch", &patch_schema, "What changed. The events detail has none."),
               REQUIRED("events", ANY_LIST(&event_schema), "What happened, in order."),
               OPTIONAL("more", &boolean_schema, "Another part of this delta follows.")),
};

/* The other notifications */

const Schema closing_schema = {
    .type = TYPE_OBJECT,
    .name = "Closing",
    .summary = "The params of the notification `closing`, a connection's last message.",
    .fields =
        FIELDS(REQUIRED("reason",
                        WORD("shutdown", "expired", "unauthorized", "too_slow", "full", "storage"),
                        "Why the server ends the connection."),
               REQUIRED("message", &text_schema, "The same, for people.")),
};

static const Schema destination_schema = {
    .type = TYPE_OBJECT,
    .fields = FIELDS(REQUIRED("url", &text_schema, "The other server."),
                     REQUIRED("world", &id_schema, "The world's id there.")),
};

const Schema world_closed_schema = {
    .type = TYPE_OBJECT,
    .name = "WorldClosed",
    .summary = "The params of the notification `world_closed`. The connection stays open.",
    .fields = FIELDS(REQUIRED("world", &id_schema, "The connection's world."),
                     REQUIRED("reason", WORD("removed", "moved"), "What became of it."),
                     OPTIONAL("to", &destination_schema, "Where it went, if it moved.")),
};
