#include "core/track/span.h"

#include "core/base/limits.h"

bool way_reverses_before(Way way, uint32_t index) {
    if (index == 0) return false;
    const Span *span = &way.items[index];
    Place back = {span->track, opposite(span->direction), span->from};
    return same_place(span_end(span - 1), back);
}

double way_divergence(Way a, Way b, double from_s) {
    uint32_t i = way_index(a, from_s - SAME_PLACE), k = way_index(b, from_s - SAME_PLACE);
    double shared_s = from_s;
    for (; i < a.count && k < b.count; i++, k++) {
        const Span *one = &a.items[i], *other = &b.items[k];
        if (one->track != other->track || one->direction != other->direction) break;
        if (fabs(span_at(one, shared_s) - span_at(other, shared_s)) > SAME_PLACE) break;
        shared_s = greater(shared_s, lesser(span_end_s(one), span_end_s(other)));
        if (fabs(one->to - other->to) > SAME_PLACE) break;
    }
    return shared_s;
}

double way_find(Way way, TrackId track, double at, double from_s, double to_s) {
    for (uint32_t i = way_index(way, from_s); i < way.count && way.items[i].start_s <= to_s; i++) {
        const Span *span = &way.items[i];
        if (span->track != track) continue;
        double s = span_s(span, at);
        bool on_span = s > span->start_s - SAME_PLACE && s < span_end_s(span) + SAME_PLACE;
        if (on_span && s >= from_s && s <= to_s) return s;
    }
    return INFINITY;
}

void spans_append(Spans *spans, Span span) {
    if (spans->count > 0) {
        Span *last = &ARRAY_LAST(spans);
        if (span.direction * (span.to - span.from) < SAME_PLACE / 2) return;
        if (same_place(span_end(last), (Place){span.track, span.direction, span.from})) {
            last->to = span.to;
            return;
        }
        span.start_s = span_end_s(last);
    }
    ARRAY_PUSH(spans, span);
}

void spans_append_way(Spans *spans, Way way, double from_s, double to_s) {
    Way part = way_between(way, from_s, to_s);
    for (uint32_t i = 0; i < part.count; i++) {
        spans_append(spans, span_clip(&part.items[i], from_s, to_s));
    }
}

void spans_append_retrace(Spans *spans, double length) {
    double from_s = way_end_s(WAY(spans)) - length;
    uint32_t first = way_index(WAY(spans), from_s + SAME_PLACE);
    for (uint32_t i = spans->count; i-- > first;) {
        Span part = span_clip(&spans->items[i], from_s, INFINITY);
        spans_append(spans, span_reversed(&part));
        if (way_reverses_before(WAY(spans), i)) break;
    }
}

void spans_truncate(Spans *spans, double end_s) {
    spans->count = way_index(WAY(spans), end_s - SAME_PLACE) + 1;
    ARRAY_LAST(spans) = span_clip(&ARRAY_LAST(spans), -INFINITY, end_s);
}

static void write_spans(const Spans *spans, Buffer *output) {
    char *start = buffer_room(output, spans->count * (MOST_INTEGER_BYTES + 1 + 3 * sizeof(double)));
    char *next = start;
    for (const Span *each = spans->items, *end = ARRAY_END(spans); each < end; each++) {
        Span span = *each;
        next = codec_put_u64(codec_put_u64(next, span.track), span.direction == FORWARD);
        next = codec_put_f64(codec_put_f64(codec_put_f64(next, span.from), span.to), span.start_s);
    }
    output->length += (size_t)(next - start);
}

static void read_span(Span *span, Codec *codec) {
    bool forward = false;
    codec_u32(codec, "span track", &span->track, UINT32_MAX);
    codec_bool(codec, "span direction", &forward);
    codec_f64(codec, "span from", &span->from, -1, MAX_TRACK_LENGTH + 1);
    codec_f64(codec, "span to", &span->to, -1, MAX_TRACK_LENGTH + 1);
    codec_f64(codec, "span start", &span->start_s, -MAX_S, MAX_S);
    span->direction = forward ? FORWARD : BACKWARD;
}

void spans_code(Spans *spans, Codec *codec) {
    CODEC_ARRAY(codec, "spans", spans, UINT32_MAX);
    codec_require(codec, spans->count > 0, "spans");
    if (codec_reading(codec)) {
        ARRAY_EACH (Span, span, spans) read_span(span, codec);
    } else {
        write_spans(spans, codec->output);
    }
}

bool span_is_on_track(const Network *network, const Span *span) {
    if (span->track >= network->tracks.count) return false;
    const Track *track = network_track(network, span->track);
    Interval part = span_interval(span);
    return track->thing.id && part.from >= -SAME_PLACE && part.to <= track->length + SAME_PLACE &&
           span->direction * (span->to - span->from) >= 0;
}

bool way_is_on_track(const Network *network, Way way) {
    ARRAY_EACH (const Span, span, &way) {
        bool follows = span == way.items || fabs(span->start_s - span_end_s(span - 1)) < SAME_PLACE;
        if (!follows || !span_is_on_track(network, span)) return false;
    }
    return way.count > 0;
}
