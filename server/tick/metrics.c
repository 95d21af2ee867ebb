#include "server/tick/metrics.h"

#include "protocol/state/schemas.h"
#include "server/tick/peers.h"

#define CENSUS_PATIENCE SECOND

static const double bounds_in_seconds[HISTOGRAM_BOUNDS] = {
    0.00001, 0.0001, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1};

static double in_seconds(Nanos duration) {
    return (double)duration / SECOND;
}

void histogram_add(Histogram *histogram, Nanos duration) {
    int bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && in_seconds(duration) > bounds_in_seconds[bucket]) bucket++;
    histogram->counts[bucket]++;
    histogram->sum += duration;
}

void metrics_add_counters(WorldCounters *total, WorldCounters more) {
    total->searches += more.searches;
    total->search_nodes += more.search_nodes;
}

void metrics_take(Metrics *total, Metrics *part) {
    for (int i = 0; i <= HISTOGRAM_BOUNDS; i++)
        total->tick_time.counts[i] += part->tick_time.counts[i];
    for (size_t i = 0; i < COUNT_OF(total->requests); i++) total->requests[i] += part->requests[i];
    total->tick_time.sum += part->tick_time.sum;
    total->overruns += part->overruns;
    total->deltas_put_off += part->deltas_put_off;
    total->lost_time += part->lost_time;
    total->snapshots += part->snapshots;
    total->snapshot_cpu_time += part->snapshot_cpu_time;
    total->longest_snapshot = later(total->longest_snapshot, part->longest_snapshot);
    *part = (Metrics){0};
}

/* The census */

bool metrics_await_census(Worker *worker, Nanos *ends) {
    Host *host = worker->host;
    bool first = *ends == 0, complete = true;
    if (first) *ends = worker->now + CENSUS_PATIENCE;
    uv_mutex_lock(&host->lock);
    if (first) host_wake_worlds(host, worker->now);
    ARRAY_EACH (HostedWorld *, hosted, &host->worlds.all) {
        if (first) (*hosted)->census_wanted = true;
        complete &= !(*hosted)->census_wanted;
    }
    uv_mutex_unlock(&host->lock);
    return complete || worker->now >= *ends;
}

void metrics_take_census(Worker *worker, HostedWorld *hosted) {
    if (!hosted->census_wanted) return;
    Census census = {.counters = hosted->counters_before};
    metrics_add_counters(&census.counters, world_counters(hosted->world));
    const World *world = hosted->world;
    for (TrainId id = 0; id < world_registry(world, KIND_TRAIN)->slot_count; id++) {
        if (world_thing(world, KIND_TRAIN, id))
            census.trains[world_train_activity(world, id).status]++;
    }
    ARRAY_EACH (Peer *, member, &hosted->room.members)
        census.subscribers += (*member)->subscriber != NULL;
    uv_mutex_lock(&worker->host->lock);
    hosted->census = census;
    hosted->census_wanted = false;
    uv_mutex_unlock(&worker->host->lock);
}

/* The format */

/* By Prometheus's convention, a counter's name ends in "_total". */
static void describe(Buffer *out, const char *name, const char *type, const char *help) {
    if (type == NULL) type = strstr(name, "_total") != NULL ? "counter" : "gauge";
    buffer_printf(out, "# HELP switchback_%s %s\n# TYPE switchback_%s %s\n", name, help, name,
                  type);
}

static void put(Buffer *out, const char *name, double value, const char *help) {
    describe(out, name, NULL, help);
    buffer_printf(out, "switchback_%s %.15g\n", name, value);
}

static void put_labelled(Buffer *out, const char *name, const char *label, const char *text,
                         uint64_t value) {
    buffer_printf(out, "switchback_%s{%s=\"%s\"} %ju\n", name, label, text, (uintmax_t)value);
}

static void put_histogram(Buffer *out, const char *name, const Histogram *histogram,
                          const char *help) {
    describe(out, name, "histogram", help);
    uintmax_t count = 0;
    for (int i = 0; i < HISTOGRAM_BOUNDS; i++) {
        count += histogram->counts[i];
        buffer_printf(out, "switchback_%s_bucket{le=\"%g\"} %ju\n", name, bounds_in_seconds[i],
                      count);
    }
    count += histogram->counts[HISTOGRAM_BOUNDS];
    buffer_printf(out, "switchback_%s_bucket{le=\"+Inf\"} %ju\n", name, count);
    buffer_printf(out, "switchback_%s_sum %.9f\n", name, in_seconds(histogram->sum));
    buffer_printf(out, "switchback_%s_count %ju\n", name, count);
}

/* The metrics */

static void write_time(const Metrics *metrics, Buffer *out) {
    put_histogram(out, "tick_seconds", &metrics->tick_time, "Time to run one tick of one world.");
    put(out, "tick_overruns_total", (double)metrics->overruns,
        "Ticks that ended after the next was due.");
    put(out, "lost_seconds_total", in_seconds(metrics->lost_time),
        "Wall time that worlds gave up, being too far behind.");
    put(out, "busy_seconds_total", in_seconds(metrics->busy_time),
        "Time that the tick threads have worked.");
}

static void write_worlds(const Host *host, Buffer *out) {
    uint64_t trains[STATUS_COUNT] = {0}, tracks = 0, subscribers = 0, set_aside = 0;
    WorldCounters counters = host->metrics.of_removed_worlds;
    ARRAY_EACH (HostedWorld *, hosted, &host->worlds.all) {
        const Census *census = &(*hosted)->census;
        for (TrainStatus status = 0; status < STATUS_COUNT; status++)
            trains[status] += census->trains[status];
        subscribers += census->subscribers;
        metrics_add_counters(&counters, census->counters);
        tracks += (*hosted)->summary.tracks;
        set_aside += (*hosted)->summary.damage != NULL;
    }
    uint32_t threads =
        host->workers.count < host->tick_threads ? host->workers.count : host->tick_threads;
    put(out, "tick_threads", threads, "Threads that tick worlds.");
    put(out, "subscribers", (double)subscribers, "Connections with a subscription.");
    put(out, "worlds_set_aside", (double)set_aside, "Worlds that would not load, or met a fault.");
    put(out, "worlds", host->worlds.all.count, "Worlds in this process.");
    put(out, "tracks", (double)tracks, "Tracks in all worlds.");
    describe(out, "trains", NULL, "Trains in all worlds.");
    for (TrainStatus status = 0; status < STATUS_COUNT; status++) {
        put_labelled(out, "trains", "status", status_words[status], trains[status]);
    }
    put(out, "searches_total", (double)counters.searches, "Route searches.");
    put(out, "search_nodes_total", (double)counters.search_nodes, "Nodes that searches expanded.");
}

static void write_requests(const Host *host, Buffer *out) {
    describe(out, "commands_total", NULL, "Requests, by \"ok\" or the reason for refusing them.");
    for (RailReason reason = RAIL_OK; reason < COUNT_OF(host->metrics.requests); reason++) {
        put_labelled(out, "commands_total", "result", reason_name(reason),
                     host->metrics.requests[reason]);
    }
    put(out, "deltas_put_off_total", (double)host->metrics.deltas_put_off,
        "Times that a subscriber was passed over, being behind or over its share of time.");
}

static void write_network(const NetCounters *net, Buffer *out) {
    static const char *const kinds[CLIENT_KINDS] = {"tcp", "websocket", "http", "unknown"};
    describe(out, "clients", NULL, "Open connections.");
    for (int kind = 0; kind < CLIENT_KINDS; kind++) {
        put_labelled(out, "clients", "transport", kinds[kind], net->clients[kind]);
    }
    put(out, "connections_total", (double)net->accepted, "Connections accepted.");
    put(out, "dropped_connections_total", (double)net->dropped,
        "Connections closed for a limit, a timeout or an expired token.");
    put(out, "received_bytes_total", (double)net->bytes_received, "Bytes from clients.");
    put(out, "sent_bytes_total", (double)net->bytes_sent, "Bytes for clients.");
    put(out, "buffered_bytes", (double)net->bytes_buffered, "Input and output held for clients.");
}

static void write_storage(const Host *host, Buffer *out) {
    StoreHealth health = store_health(host->store);
    put(out, "storage_lag_seconds", health.lag_seconds, "How long output has waited for the disk.");
    put(out, "storage_commits_total", (double)health.commits, "Group commits.");
    put(out, "storage_failures_total", (double)health.failures, "Commits that failed.");
    put(out, "storage_failing", health.failing, "1 while the data folder takes no writes.");
    put(out, "snapshots_total", (double)host->metrics.snapshots, "Snapshots taken.");
    put(out, "snapshot_seconds_total",
        in_seconds(host->metrics.snapshot_cpu_time + health.chore_time),
        "CPU time of encoding snapshots, and of writing large ones.");
    put(out, "longest_snapshot_seconds", (double)host->metrics.longest_snapshot / SECOND,
        "The longest that a snapshot has held up the ticks.");
}

void metrics_write(const Worker *worker, Buffer *out) {
    Host *host = worker->host;
    uv_mutex_lock(&host->lock);
    describe(out, "build_info", NULL, "The server's version.");
    put_labelled(out, "build_info", "version", SWITCHBACK_VERSION, 1);
    write_time(&host->metrics, out);
    write_worlds(host, out);
    write_requests(host, out);
    write_storage(host, out);
    write_network(&host->relay->counters, out);
    uv_mutex_unlock(&host->lock);
}
