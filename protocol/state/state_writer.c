#include "protocol/state/state_writer.h"

#include "protocol/json/write.h"
#include "protocol/state/encode.h"

enum { BYTES_AT_ONCE = 128 << 10, TRAINS_FETCHED_AHEAD = 3 };

static void note_trains(StateWriter *writer) {
    const World *world = writer->world;
    uint32_t slots = world_registry(world, KIND_TRAIN)->slot_count;
    /* So that the first train's members start with a comma, like the others'. */
    json_raw(&writer->moving_parts, " ");
    for (TrainId id = 0; id < slots; id++) {
        if (slots - id > TRAINS_FETCHED_AHEAD)
            world_train_prefetch(world, id + TRAINS_FETCHED_AHEAD);
        TrainDigest train = world_train_digest(world, id);
        if (train.serial != 0) encode_train_situation(&writer->moving_parts, world, id);
        ARRAY_PUSH(&writer->trains, (NotedTrain){train.serial, train.changed.definition,
                                                 writer->moving_parts.length});
    }
}

static void note_lineside(StateWriter *writer, bool positions) {
    const World *world = writer->world;
    ARRAY_EACH (const Signal, signal, &world_signals(world)->all)
        ARRAY_PUSH(&writer->aspects, signal->clear);
    for (JunctionId id = 0; positions && id < world_network(world)->junctions.count; id++)
        ARRAY_PUSH(&writer->blades, world_blades(world, id));
}

void state_writer_begin(StateWriter *writer, const World *world, bool positions, Buffer *out) {
    *writer = (StateWriter){.world = world};
    json_put_integer(out, "tick", world_tick(world));
    json_put_raw(out, "settings", "{"), encode_settings(out, world_settings(world)),
        json_raw(out, "}");
    json_put_raw(out, "state", "{");
    json_put_raw(out, kind_table(writer->kind), "{");
    note_trains(writer);
    note_lineside(writer, positions);
}

static bool write_train(const StateWriter *writer, Buffer *out, TrainId id) {
    const NotedTrain *noted = &writer->trains.items[id];
    if (noted->serial == 0) return true;
    if (world_thing(writer->world, KIND_TRAIN, id) == NULL) return false;
    TrainDigest now = world_train_digest(writer->world, id);
    if (now.serial != noted->serial || now.changed.definition != noted->definition) return false;
    size_t start = id > 0 ? noted[-1].end : 1;
    json_name(out, thing_name(writer->world, KIND_TRAIN, id)), json_raw(out, "{");
    encode_train_definition(out, writer->world, id);
    buffer_append(out, writer->moving_parts.bytes + start, noted->end - start);
    json_raw(out, "}");
    return true;
}

static bool write_thing(const StateWriter *writer, Buffer *out, uint32_t slot) {
    if (writer->kind == KIND_TRAIN) return write_train(writer, out, slot);
    if (world_thing(writer->world, writer->kind, slot) == NULL) return true;
    json_name(out, thing_name(writer->world, writer->kind, slot));
    json_raw(out, "{");
    if (writer->kind == KIND_SIGNAL) {
        encode_signal(out, writer->world, slot, writer->aspects.items[slot]);
    } else {
        encode_thing(out, writer->world, writer->kind, slot);
    }
    if (writer->kind == KIND_JUNCTION && slot < writer->blades.count)
        encode_position(out, writer->world, slot, writer->blades.items[slot], false);
    json_raw(out, "}");
    return true;
}

static uint32_t slot_count(const StateWriter *writer) {
    if (writer->kind == KIND_TRAIN) return writer->trains.count;
    return world_registry(writer->world, writer->kind)->slot_count;
}

StateProgress state_writer_advance(StateWriter *writer, Buffer *out) {
    for (size_t until = out->length + BYTES_AT_ONCE; out->length < until;) {
        if (writer->slot < slot_count(writer)) {
            if (!write_thing(writer, out, writer->slot++)) return STATE_OVERTAKEN;
            continue;
        }
        json_raw(out, "}");
        if (++writer->kind == KIND_COUNT) {
            json_raw(out, "}");
            return STATE_WRITTEN;
        }
        if (!kind_has_table(writer->world, writer->kind)) writer->kind++;
        writer->slot = 0;
        json_put_raw(out, kind_table(writer->kind), "{");
    }
    return STATE_UNFINISHED;
}

void state_writer_free(StateWriter *writer) {
    ARRAY_FREE(&writer->trains);
    ARRAY_FREE(&writer->aspects);
    ARRAY_FREE(&writer->blades);
    buffer_free(&writer->moving_parts);
}

void state_write(const World *world, bool positions, Buffer *out) {
    StateWriter writer;
    state_writer_begin(&writer, world, positions, out);
    while (state_writer_advance(&writer, out) == STATE_UNFINISHED) continue;
    state_writer_free(&writer);
}
