#include "protocol/state/state_writer.h"

#include "protocol/json/write.h"
#include "protocol/state/encode.h"

enum { BYTES_AT_ONCE = 128 << 10, TRAINS_FETCHED_AHEAD = 3 };

/* A tick may have coupled, parted or reversed the train since it was last noted. */
static NotedTrain *note_definition(StateWriter *writer, const World *world, TrainId id) {
    if (id == writer->trains.count) ARRAY_PUSH(&writer->trains, (NotedTrain){0});
    NotedTrain *noted = &writer->trains.items[id];
    TrainDigest now = world_train_digest(world, id);
    if (now.serial == noted->serial && now.changed.definition == noted->definition) return noted;
    text_release(noted->name);
    *noted = (NotedTrain){.serial = now.serial, .definition = now.changed.definition};
    if (now.serial == 0) return noted;
    noted->name = text_share(world_thing(world, KIND_TRAIN, id)->id);
    json_raw(&writer->train_texts, "{");
    noted->definition_start = writer->train_texts.length;
    encode_train_definition(&writer->train_texts, world, id);
    noted->definition_end = writer->train_texts.length;
    return noted;
}

bool state_writer_prepare(StateWriter *writer, const World *world) {
    size_t until = writer->train_texts.length + BYTES_AT_ONCE;
    while (writer->trains.count < world_registry(world, KIND_TRAIN)->slot_count) {
        if (writer->train_texts.length >= until) return false;
        note_definition(writer, world, writer->trains.count);
    }
    return true;
}

static void note_trains(StateWriter *writer) {
    const World *world = writer->world;
    uint32_t slots = world_registry(world, KIND_TRAIN)->slot_count;
    for (TrainId id = 0; id < slots; id++) {
        if (slots - id > 2 * TRAINS_FETCHED_AHEAD)
            world_train_prefetch(world, id + TRAINS_FETCHED_AHEAD, id + 2 * TRAINS_FETCHED_AHEAD);
        NotedTrain *noted = note_definition(writer, world, id);
        if (noted->serial == 0) continue;
        noted->situation_start = writer->train_texts.length;
        encode_train_situation(&writer->train_texts, world, id);
        noted->situation_end = writer->train_texts.length;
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
    writer->world = world;
    json_put_integer(out, "tick", world_tick(world));
    json_put_raw(out, "settings", "{"), encode_settings(out, world_settings(world)),
        json_raw(out, "}");
    json_put_raw(out, "state", "{");
    json_put_raw(out, kind_table(writer->kind), "{");
    note_trains(writer);
    note_lineside(writer, positions);
}

static void write_train(const StateWriter *writer, Buffer *out, const NotedTrain *noted) {
    if (noted->serial == 0) return;
    const char *texts = writer->train_texts.bytes;
    json_name(out, noted->name->chars), json_raw(out, "{");
    buffer_append(out, texts + noted->definition_start,
                  noted->definition_end - noted->definition_start);
    buffer_append(out, texts + noted->situation_start,
                  noted->situation_end - noted->situation_start);
    json_raw(out, "}");
}

static void write_thing(const StateWriter *writer, Buffer *out, uint32_t slot) {
    if (writer->kind == KIND_TRAIN) {
        write_train(writer, out, &writer->trains.items[slot]);
        return;
    }
    if (world_thing(writer->world, writer->kind, slot) == NULL) return;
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
}

static uint32_t slot_count(const StateWriter *writer) {
    if (writer->kind == KIND_TRAIN) return writer->trains.count;
    return world_registry(writer->world, writer->kind)->slot_count;
}

bool state_writer_advance(StateWriter *writer, Buffer *out) {
    for (size_t until = out->length + BYTES_AT_ONCE; out->length < until;) {
        if (writer->slot < slot_count(writer)) {
            write_thing(writer, out, writer->slot++);
            continue;
        }
        json_raw(out, "}");
        if (++writer->kind == KIND_COUNT) {
            json_raw(out, "}");
            return true;
        }
        if (!kind_has_table(writer->world, writer->kind)) writer->kind++;
        writer->slot = 0;
        json_put_raw(out, kind_table(writer->kind), "{");
    }
    return false;
}

void state_writer_free(StateWriter *writer) {
    ARRAY_EACH (NotedTrain, noted, &writer->trains) text_release(noted->name);
    ARRAY_FREE(&writer->trains);
    ARRAY_FREE(&writer->aspects);
    ARRAY_FREE(&writer->blades);
    buffer_free(&writer->train_texts);
    *writer = (StateWriter){0};
}

void state_write(const World *world, bool positions, Buffer *out) {
    StateWriter writer = {0};
    state_writer_begin(&writer, world, positions, out);
    while (!state_writer_advance(&writer, out)) continue;
    state_writer_free(&writer);
}
