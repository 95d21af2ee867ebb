#include "protocol/service.h"

#include "core/base/memory.h"
#include "protocol/command.h"
#include "protocol/delta/subscriber.h"
#include "protocol/journal.h"

/* A reused buffer that has grown past this is given back. */
enum { LARGEST_KEPT_BUFFER = 1 << 20 };

struct Service {
    World *world;
    Ledger ledger;
    Publisher publisher;
};

Service *service_create(World *world) {
    Service *service = memory_new(1, sizeof *service);
    service->world = world;
    world_clear_changes(world);
    publisher_init(&service->publisher, world);
    return service;
}

void service_destroy(Service *service) {
    if (service == NULL) return;
    publisher_free(&service->publisher);
    ledger_free(&service->ledger);
    free(service);
}

void service_set_clock(Service *service, bool paused, double speed) {
    service->publisher.clock = (ShownClock){paused, speed};
}

void subscriber_move(Subscriber *subscriber, Service *service) {
    subscriber_attach(subscriber, &service->publisher);
}

static void follow_changes(Service *service, bool publish) {
    ledger_settle(&service->ledger, service->world);
    if (publish) publisher_note_changes(&service->publisher, world_changes(service->world));
    world_clear_changes(service->world);
}

void service_step(Service *service) {
    world_step(service->world);
    if (world_changes(service->world)->count > 0) follow_changes(service, true);
}

static void empty(Buffer *buffer) {
    if (buffer->capacity > LARGEST_KEPT_BUFFER) buffer_free(buffer);
    buffer->length = 0;
}

void service_run(Service *service, const Request *request, const Caller *caller,
                 Subscriber **subscriber, Outcome *outcome) {
    World *world = service->world;
    empty(&outcome->result);
    empty(&outcome->record);
    Command command = {.world = world,
                       .caller = caller,
                       .params = request->params,
                       .result = &outcome->result,
                       .error = &outcome->failure.error,
                       .size = json_source(request->message->text, request->json).length,
                       .ledger = &service->ledger,
                       .publisher = &service->publisher,
                       .subscriber = subscriber,
                       .changed = request_edits(request)};
    if (request->method->edits) command_note_usage(&command);
    outcome->ok = command_run(&command, request->method, request->params.json);

    outcome->failure.index = outcome->ok ? -1 : command_index(command.error);
    outcome->changed = outcome->ok && command.changed;
    outcome->publish = outcome->ok && (request_edits(request) || command.publish);
    if (outcome->changed) journal_write(&outcome->record, request, &command);
    command_free(&command);
    follow_changes(service, outcome->changed);
}

void outcome_free(Outcome *outcome) {
    buffer_free(&outcome->result);
    buffer_free(&outcome->record);
}
