/* sbctl bench: loads a server with subscribers, and measures what they would feel. */
#include <math.h>
#include <sys/resource.h>

#include "clients/sbctl/bench/crowd.h"
#include "clients/sbctl/clock.h"
#include "clients/sbctl/commands.h"
#include "clients/sbctl/json.h"
#include "clients/sbctl/params.h"
#include "clients/sbctl/report.h"

#define MAX_REQUESTS 1e7
#define BASELINE_REQUESTS 100
#define BASELINE_SECONDS 1.0

typedef struct {
    double x, y;
} Spot;

typedef struct {
    Endpoint endpoint;
    double clients, seconds, rate, region;
    const char *detail, *method;
    Buffer params;
    ARRAY(Spot) trains;
    double tick_rate, ticks_a_second;
    Readings alone, loaded;
} Bench;

static bool read_options(Bench *bench, const Arguments *arguments) {
    const char *detail = arguments_get(arguments, "detail");
    const char *params = arguments->operands.count > 1 ? arguments->operands.items[1] : "{}";
    bench->detail = detail ? detail : "motion";
    bench->method = arguments->operands.count > 0 ? arguments->operands.items[0] : "hello";
    if (!params_read(params, &bench->params) ||
        !arguments_number(arguments, "clients", 1, 50000, &bench->clients) ||
        !arguments_number(arguments, "seconds", 0.1, 86400, &bench->seconds) ||
        !arguments_number(arguments, "rate", 0.001, 10000, &bench->rate) ||
        !arguments_number(arguments, "region", 1, 1e7, &bench->region)) {
        return false;
    }
    if (bench->clients != floor(bench->clients))
        return report_failure("--clients must be a whole number");
    return bench->clients * bench->rate * bench->seconds <= MAX_REQUESTS ||
           report_failure("that is over %.0f requests; lower --clients, --rate or --seconds",
                          MAX_REQUESTS);
}

static bool find_trains(Bench *bench, Connection *connection) {
    cJSON *result = connection_call(connection, "get_state", NULL);
    if (result == NULL) return false;
    const cJSON *train, *trains = json_member(json_member(result, "state"), "trains");
    cJSON_ArrayForEach (train, trains) {
        const cJSON *bogie = cJSON_GetArrayItem(json_member(train, "bogies"), 0);
        ARRAY_PUSH(&bench->trains, (Spot){cJSON_GetNumberValue(cJSON_GetArrayItem(bogie, 0)),
                                          cJSON_GetNumberValue(cJSON_GetArrayItem(bogie, 1))});
    }
    cJSON_Delete(result);
    return bench->trains.count > 0 ||
           report_failure("--region centres on trains, and the world has none");
}

static bool join(const Bench *bench, Crowd *crowd) {
    Buffer params = {0};
    json_raw(&params, "{");
    json_put_string(&params, "detail", bench->detail);
    if (bench->region > 0) {
        double share = crowd->members.count / bench->clients, half = bench->region / 2;
        Spot centre = bench->trains.items[(uint32_t)(share * bench->trains.count)];
        buffer_printf(&params,
                      ",\"region\":{\"min_x\":%.0f,\"min_y\":%.0f,\"max_x\":%.0f,\"max_y\":%.0f}",
                      centre.x - half, centre.y - half, centre.x + half, centre.y + half);
    }
    json_raw(&params, "}");
    bool joined = crowd_join(crowd, &bench->endpoint, json_text(&params));
    buffer_free(&params);
    return joined;
}

static bool read_tick(Bench *bench, Connection *connection, double *tick, double *when) {
    cJSON *greeting = connection_call(connection, "hello", NULL);
    if (greeting == NULL) return false;
    *when = monotonic_seconds();
    *tick = member_number(greeting, "tick");
    bench->tick_rate = member_number(greeting, "tick_rate");
    cJSON_Delete(greeting);
    return true;
}

static bool measure(Bench *bench, Connection *control, Crowd *crowd) {
    if ((bench->region > 0 && !find_trains(bench, control)) || !join(bench, crowd)) return false;
    Requests requests = {bench->method, json_text(&bench->params), BASELINE_REQUESTS,
                         fmin(BASELINE_SECONDS, bench->seconds) / BASELINE_REQUESTS, 0};
    if (!crowd_run(crowd, requests, &bench->alone)) return false;
    while (crowd->members.count < bench->clients) {
        if (!join(bench, crowd)) return false;
    }
    requests.seconds = bench->seconds;
    requests.interval = 1 / (bench->clients * bench->rate);
    requests.count = (uint64_t)ceil(bench->clients * bench->rate * bench->seconds);
    double first_tick, last_tick, started, ended;
    if (!read_tick(bench, control, &first_tick, &started) ||
        !crowd_run(crowd, requests, &bench->loaded) ||
        !read_tick(bench, control, &last_tick, &ended)) {
        return false;
    }
    bench->ticks_a_second = (last_tick - first_tick) / (ended - started);
    return true;
}

static int compare_seconds(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void print_row(double clients, Readings *readings) {
    ARRAY_SORT(&readings->latencies, compare_seconds);
    printf("%7.0f %9u", clients, readings->latencies.count);
    static const double shares[] = {0.5, 0.99, 1};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        uint32_t rank = (uint32_t)ceil(shares[i] * readings->latencies.count);
        printf(" %10.2f", 1e3 * readings->latencies.items[rank - 1]);
    }
    printf(" %9.0f %7.2f\n", (double)readings->notifications / readings->seconds,
           (double)readings->bytes / readings->seconds / 1e6);
}

static void print_results(Bench *bench) {
    puts("clients  requests  median ms     99% ms longest ms  deltas/s    MB/s");
    print_row(1, &bench->alone);
    print_row(bench->clients, &bench->loaded);
    printf("The world ran %.1f ticks a second; its tick rate is %.0f.\n", bench->ticks_a_second,
           bench->tick_rate);
}

static void allow_many_sockets(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static int run_bench(const Arguments *arguments) {
    Bench bench = {endpoint_from_arguments(arguments), .clients = 100, .seconds = 10, .rate = 1};
    int status = EXIT_USAGE;
    if (read_options(&bench, arguments)) {
        allow_many_sockets();
        Crowd crowd;
        Connection *control = crowd_open(&crowd) ? connection_open(&bench.endpoint) : NULL;
        status = control && measure(&bench, control, &crowd) ? EXIT_SUCCESS : EXIT_FAILURE;
        if (status == EXIT_SUCCESS) print_results(&bench);
        connection_close(control);
        crowd_close(&crowd);
    }
    ARRAY_FREE(&bench.trains);
    ARRAY_FREE(&bench.alone.latencies);
    ARRAY_FREE(&bench.loaded.latencies);
    buffer_free(&bench.params);
    return status;
}

static const Option options[] = {
    {"clients", "N", "subscribers to connect; default 100", NULL},
    {"seconds", "N", "how long to measure once all have joined; default 10", NULL},
    {"rate", "N", "requests a second from each client; default 1", NULL},
    {"detail", "DETAIL", "bogies, motion or events; default motion", NULL},
    {"region", "METRES", "each watches a square this wide round a train; default everything", NULL},
    {0},
};

const Command bench_command = {
    .name = "bench",
    .operands = "[METHOD [JSON]]",
    .max_operands = 2,
    .summary = "Load a server of your own with many clients, and time its replies.",
    .details = "Each client subscribes, then calls METHOD at a steady rate. The default, hello, "
               "changes nothing. One client is measured alone first, for comparison.",
    .options = options,
    .connects = true,
    .run = run_bench,
};
