#include "core/train/why.h"

#include <stdio.h>

#include "core/base/limits.h"

Why why_at(Cause cause, const Network *network, Place place) {
    const Track *track = network_track(network, place.track);
    return (Why){.cause = cause, .track = track->thing.id, .at = clamp(place.at, 0, track->length)};
}

bool why_set(Why *why, Why from) {
    bool same = why->cause == from.cause && why->at == from.at && why->until == from.until &&
                text_equal(why->track, from.track);
    text_share(from.track);
    text_release(why->track);
    *why = from;
    return !same;
}

void why_code(Why *why, Codec *codec) {
    CODEC_ENUM(codec, "cause", &why->cause, CAUSE_COUNT - 1);
    if (why->cause == CAUSE_NONE) return;
    codec_text(codec, "track of a cause", &why->track, MAX_ID_BYTES);
    codec_f64(codec, "place of a cause", &why->at, 0, MAX_TRACK_LENGTH + 1);
}

void why_advise(Cause cause, const char *track, double at, char *text, size_t size) {
    static const char *const advice[CAUSE_COUNT] = {
        [CAUSE_NOT_CONNECTED] = "no track leads there; look for a gap",
        [CAUSE_ONE_WAY] = "one-way track points the other way",
        [CAUSE_CURVE] = "its cars are too long for the curve",
        [CAUSE_CLASS] = "its class is not allowed",
        [CAUSE_ACCESS] = "its owner has no access",
        [CAUSE_TURNOUT] = "a turnout is locked against it",
        [CAUSE_CANNOT_REVERSE] = "it cannot reverse, and would have to",
        [CAUSE_TOO_LONG] = "it is too long to reverse or turn"};
    if (advice[cause] == NULL) {
        snprintf(text, size,
                 cause == CAUSE_STOP_GONE ? "the stop is gone"
                                          : "the cause is too much work to find");
    } else {
        snprintf(text, size, "%s at %.3f on track \"%s\"", advice[cause], at, track);
    }
}
