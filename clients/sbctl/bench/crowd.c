#include "clients/sbctl/bench/crowd.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "clients/sbctl/clock.h"
#include "clients/sbctl/json.h"
#include "clients/sbctl/report.h"

#define PATIENCE_SECONDS 60.0
/* A notification names its method within this many bytes, and a reply has begun its result. */
#define ENVELOPE_BYTES 26

/* Requests go to the members from `first` on, in turn. */
typedef struct {
    Crowd *crowd;
    Requests requests;
    Readings *readings;
    uint32_t first, senders;
    uint64_t sent;
    double started;
} Run;

static double due_at(const Run *run, uint64_t request) {
    return run->started + (double)request * run->requests.interval;
}

static bool watch(Crowd *crowd, uint32_t index, int operation) {
    Member *member = &crowd->members.items[index];
    short before = member->events;
    int socket = connection_descriptor(member->connection, &member->events);
    if (member->events == before) return true;
    struct epoll_event event = {EPOLLIN | (member->events & POLLOUT ? EPOLLOUT : 0),
                                {.u32 = index}};
    return epoll_ctl(crowd->poller, operation, socket, &event) == 0 ||
           report_failure("cannot watch a connection: %s", strerror(errno));
}

static bool is_accepted(const Run *run, const char *text, size_t length) {
    JsonFault fault;
    cJSON *reply = json_parse(text, length, JSON_TRUSTED, &fault);
    bool accepted = json_member(reply, "result") != NULL;
    if (!accepted) {
        Buffer cause = {0};
        describe_refusal(&cause, json_member(reply, "error"));
        report("%s: %s", run->requests.method, cause.bytes);
        buffer_free(&cause);
    }
    cJSON_Delete(reply);
    return accepted;
}

/* Deltas are counted and not parsed, so that the server is what is measured. */
static bool take_message(Run *run, uint32_t index, const char *text, size_t length) {
    run->readings->bytes += length;
    if (memmem(text, length < ENVELOPE_BYTES ? length : ENVELOPE_BYTES, "\"method\"", 8)) {
        run->readings->notifications++;
        return true;
    }
    uint64_t request =
        run->crowd->members.items[index].answered++ * run->senders + index - run->first;
    ARRAY_PUSH(&run->readings->latencies, monotonic_seconds() - due_at(run, request));
    return is_accepted(run, text, length);
}

static bool serve(Run *run, uint32_t index) {
    Connection *connection = run->crowd->members.items[index].connection;
    size_t length;
    for (const char *text; (text = connection_receive(connection, 0, &length));) {
        if (!take_message(run, index, text, length)) return false;
    }
    if (connection_fault(connection))
        return report_failure("client %u: %s", index + 1, connection_fault(connection));
    return watch(run->crowd, index, EPOLL_CTL_MOD);
}

static bool send_what_is_due(Run *run) {
    if (run->senders == 0) return true;
    for (double now = monotonic_seconds();
         run->sent < run->requests.count && due_at(run, run->sent) <= now;) {
        uint32_t index = run->first + (uint32_t)(run->sent++ % run->senders);
        connection_send_request(run->crowd->members.items[index].connection, run->requests.method,
                                run->requests.params);
        if (!serve(run, index)) return false;
    }
    return true;
}

/* epoll_wait counts in milliseconds, which would be added to every latency. */
static bool serve_until(Run *run, double deadline) {
    double wait = fmax(0, deadline - monotonic_seconds());
    struct timespec timeout = {(time_t)wait, (long)(1e9 * (wait - floor(wait)))};
    ppoll(&(struct pollfd){run->crowd->poller, POLLIN, 0}, 1, &timeout, NULL);
    struct epoll_event ready[64];
    int count = epoll_wait(run->crowd->poller, ready, COUNT_OF(ready), 0);
    for (int i = 0; i < count; i++) {
        if (!serve(run, ready[i].data.u32)) return false;
    }
    return true;
}

static bool run_from(Crowd *crowd, uint32_t first, Requests requests, Readings *readings) {
    Run run = {crowd, requests,           readings, first, crowd->members.count - first,
               0,     monotonic_seconds()};
    if (run.senders == 0) return report_failure("there is no client to send from");
    for (uint32_t i = first; i < crowd->members.count; i++) crowd->members.items[i].answered = 0;
    double end = run.started + requests.seconds;
    while (send_what_is_due(&run)) {
        double now = monotonic_seconds();
        bool answered = readings->latencies.count >= requests.count;
        readings->seconds = now - run.started;
        if (answered && now >= end) return true;
        if (now > end + PATIENCE_SECONDS)
            return report_failure("%s: no reply in %.0f s", requests.method, PATIENCE_SECONDS);
        double next = answered ? end : now + 1;
        if (!serve_until(&run, run.sent < requests.count ? due_at(&run, run.sent) : next)) break;
    }
    return false;
}

bool crowd_run(Crowd *crowd, Requests requests, Readings *readings) {
    return run_from(crowd, 0, requests, readings);
}

bool crowd_open(Crowd *crowd) {
    *crowd = (Crowd){.poller = epoll_create1(EPOLL_CLOEXEC)};
    return crowd->poller >= 0 || report_failure("cannot watch connections: %s", strerror(errno));
}

bool crowd_join(Crowd *crowd, const Endpoint *endpoint, const char *subscription) {
    Connection *connection = connection_open(endpoint);
    if (connection == NULL) return false;
    uint32_t index = crowd->members.count;
    ARRAY_PUSH(&crowd->members, (Member){.connection = connection});
    Readings readings = {0};
    bool joined = watch(crowd, index, EPOLL_CTL_ADD) &&
                  run_from(crowd, index, (Requests){"subscribe", subscription, 1, 0, 0}, &readings);
    ARRAY_FREE(&readings.latencies);
    return joined;
}

void crowd_close(Crowd *crowd) {
    ARRAY_EACH (Member, member, &crowd->members) connection_close(member->connection);
    ARRAY_FREE(&crowd->members);
    if (crowd->poller >= 0) close(crowd->poller);
}
