#include "server/tick/recorder.h"

#include "server/store/recording.h"

#define HASHING_BURST (8 * SECOND)
/* This bounds the size of the file. */
#define LEAST_HASH_COST (20 * MICROSECOND)
enum { HASHING_SHARE = 4 };

/* NULL if this world is not recorded. */
static Buffer *lines_for(const Worker *worker, const HostedWorld *hosted) {
    bool recording = worker->host->serving && worker->host->options->record && !hosted->damage;
    return recording ? &worker->batch->write_set.recording : NULL;
}

void recorder_add_hash(Worker *worker, HostedWorld *hosted) {
    Buffer *lines = lines_for(worker, hosted);
    if (lines) recording_add_hash(lines, hosted->id->chars, hosted->world);
}

void recorder_add_hash_if_affordable(Worker *worker, HostedWorld *hosted) {
    if (lines_for(worker, hosted) == NULL) return;
    Nanos started = steady_now(), *paid_until = &hosted->recorder_paid_until;
    if (*paid_until > started + HASHING_BURST) return;
    recorder_add_hash(worker, hosted);
    Nanos cost = later(steady_now() - started, LEAST_HASH_COST);
    *paid_until = later(*paid_until, started) + cost * HASHING_SHARE * worker->host->worlds.count;
}

void recorder_add_world(Worker *worker, HostedWorld *hosted) {
    Buffer *lines = lines_for(worker, hosted);
    if (lines == NULL) return;
    recording_add_image(lines, hosted->id->chars, hosted->world, hosted->logbook.header.clock);
    recorder_add_hash(worker, hosted);
}

void recorder_add_command(Worker *worker, HostedWorld *hosted, const Buffer *record) {
    Buffer *lines = lines_for(worker, hosted);
    if (lines == NULL) return;
    recording_add_command(lines, hosted->id->chars, hosted->world, record);
    recorder_add_hash_if_affordable(worker, hosted);
}

void recorder_add_removal(Worker *worker, HostedWorld *hosted) {
    Buffer *lines = lines_for(worker, hosted);
    if (lines == NULL) return;
    recorder_add_hash(worker, hosted);
    recording_add_removal(lines, hosted->id->chars, hosted->world);
}
