#include "server/server.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "core/base/memory.h"
#include "server/agones.h"
#include "server/log.h"
#include "server/net/net.h"
#include "server/tick/host.h"

static const int handled_signals[] = {SIGTERM, SIGINT, SIGHUP};

/* How long a second signal leaves for an orderly stop: one that is under way, or one that it begins
 * by cutting a drain short. */
enum { GRACE_MILLISECONDS = 2000, GRACE_AFTER_DRAIN_MILLISECONDS = 10000 };

typedef struct {
    const Options *options;
    uv_loop_t loop;
    uv_async_t wake;
    uv_signal_t signals[COUNT_OF(handled_signals)];
    uv_timer_t drain, last_resort;
    uv_thread_t tick_thread;
    bool announced, draining_ended;

    Gate gate;
    Relay relay;
    Net net;
    Host host;
    Agones agones;
} Server;

/* For the calling thread, and for those that it goes on to start. */
static void mask_signals(int how) {
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) sigaddset(&signals, handled_signals[i]);
    pthread_sigmask(how, &signals, NULL);
}

/* Ready */

/* A warning, since without this token nobody can get in. */
static void log_first_token(const Options *options, const char *token) {
    log_warn("other machines can reach this address, so clients need a token; here is an admin "
             "token that lasts %d minutes: %s",
             FIRST_TOKEN_MINUTES, token);
    if (options->data != NULL) {
        log_info("make more with: sbctl token --secret-file %s/secret --role admin NAME",
                 options->data);
    } else {
        log_info("to make more, start the server with --secret-file");
    }
}

/* Whoever waits for the line on stdout finds the token in the log already. */
static void announce(Server *server) {
    Buffer token = {0};
    if (server->gate.own_secret) {
        gate_first_token(&server->gate, &token);
        log_first_token(server->options, token.bytes);
    }
    server->announced = true;
    printf("listening on %s\n", address_text(&server->net.address).text);
    fflush(stdout);

    Address here = address_from_here(&server->net.address);
    log_info("the viewer is at %s://%s/%s%s", server->options->tls_cert ? "https" : "http",
             address_text(&here).text, token.bytes ? "#token=" : "",
             token.bytes ? token.bytes : "");
    buffer_free(&token);
}

/* Stopping */

static void close_handles(Server *server) {
    net_close(&server->net);
    uv_close((uv_handle_t *)&server->wake, NULL);
    uv_close((uv_handle_t *)&server->drain, NULL);
    uv_close((uv_handle_t *)&server->last_resort, NULL);
    /* Closing a signal's handle restores its default action, and a late one must not kill. */
    mask_signals(SIG_BLOCK);
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
        uv_close((uv_handle_t *)&server->signals[i], NULL);
    }
}

static void on_wake(uv_async_t *wake) {
    Server *server = wake->data;
    Stage stage = server->relay.stage; /* read first, since the last batch comes before it */
    net_deliver(&server->net);
    if (stage == STAGE_RUNNING && !server->announced) announce(server);
    if (stage == STAGE_STOPPED || stage == STAGE_FAILED) {
        uv_thread_join(&server->tick_thread);
        close_handles(server);
    }
}

static void on_drained(uv_timer_t *timer) {
    Server *server = timer->data;
    server->draining_ended = true;
    relay_ask_to_stop(&server->relay);
}

/* This is no worse than a crash: all that was acknowledged is on the disk. */
static void give_up(uv_timer_t *timer) {
    (void)timer;
    log_error("a second signal came and the worlds are still not stored, so the server ends now");
    _exit(EXIT_FAILURE);
}

static void limit_stopping(Server *server) {
    bool under_way = server->draining_ended || server->options->drain_seconds == 0;
    uint64_t grace = under_way ? GRACE_MILLISECONDS : GRACE_AFTER_DRAIN_MILLISECONDS;
    if (!uv_is_active((uv_handle_t *)&server->last_resort) ||
        uv_timer_get_due_in(&server->last_resort) > grace) {
        uv_timer_start(&server->last_resort, give_up, grace, 0);
    }
}

/* A second signal cuts the drain short, and ends a server that cannot stop. */
static void begin_stopping(Server *server) {
    if (server->net.draining) limit_stopping(server);
    bool at_once = server->net.draining || !server->announced;
    uint64_t seconds = at_once ? 0 : server->options->drain_seconds;
    if (seconds > 0) {
        log_info("stopping in %ju s", (uintmax_t)seconds);
    } else {
        log_info("stopping");
    }
    server->net.draining = true;
    uv_timer_start(&server->drain, on_drained, seconds * 1000, 0);
}

static void reload_certificate(Server *server) {
    RailError error;
    if (server->options->tls_cert == NULL) {
        log_info("SIGHUP reloads the TLS certificate, and there is none");
    } else if (net_load_certificate(&server->net, &error)) {
        log_info("reloaded the certificate in %s", server->options->tls_cert);
    } else {
        log_error("keeping the old certificate: %s", error.message);
    }
}

static void on_signal(uv_signal_t *handle, int number) {
    if (number == SIGHUP) {
        reload_certificate(handle->data);
    } else {
        begin_stopping(handle->data);
    }
}

/* Starting */

static void open_handles(Server *server) {
    uv_async_init(&server->loop, &server->wake, on_wake);
    uv_timer_init(&server->loop, &server->drain);
    uv_timer_init(&server->loop, &server->last_resort);
    server->wake.data = server->drain.data = server;
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        server->signals[i].data = server;
        uv_signal_start(&server->signals[i], on_signal, handled_signals[i]);
    }
    net_init(&server->net, &server->loop);
}

/* The port is taken before the worlds load, so that probes are answered meanwhile. */
static bool start(Server *server, RailError *error) {
    const Options *options = server->options;
    Net *net = &server->net;
    if (!address_resolve(&net->address, options->listen, error) ||
        !gate_init(&server->gate, options, address_is_loopback(&net->address), error) ||
        (options->tls_cert != NULL && !net_load_certificate(net, error)) ||
        !net_listen(net, error) || !agones_start(&server->agones, &server->relay, error)) {
        return false;
    }
    int status = uv_thread_create(&server->tick_thread, host_run, &server->host);
    return status == 0 ||
           rail_fail(error, RAIL_UNAVAILABLE, "", "cannot start a thread: %s", uv_strerror(status));
}

/* Otherwise a socket or the database could take the place of a closed stderr, and get the log. */
static void fill_standard_streams(void) {
    int descriptor = 0;
    while (descriptor >= 0 && descriptor <= STDERR_FILENO) descriptor = open("/dev/null", O_RDWR);
    if (descriptor >= 0) close(descriptor);
}

int server_run(const Options *options) {
    fill_standard_streams();
    signal(SIGPIPE, SIG_IGN);
    /* Large messages are parsed one at a time, and malloc keeps what each thread has freed. */
    setenv("UV_THREADPOOL_SIZE", "1", 1);
    Server *server = memory_new(1, sizeof *server);
    server->options = server->net.options = server->host.options = options;
    server->net.gate = server->host.gate = &server->gate;
    server->net.relay = server->host.relay = &server->relay;
    if (uv_loop_init(&server->loop) != 0) abort();
    relay_init(&server->relay, &server->wake);
    host_init(&server->host);
    open_handles(server);

    RailError error;
    /* No other thread may take a signal, or one that outlives the handles would die of it. */
    mask_signals(SIG_BLOCK);
    if (start(server, &error)) {
        mask_signals(SIG_UNBLOCK);
    } else {
        log_error("%s", error.message);
        close_handles(server);
    }
    uv_run(&server->loop, UV_RUN_DEFAULT);

    int status = server->relay.stage == STAGE_STOPPED ? EXIT_SUCCESS : EXIT_FAILURE;
    agones_stop(&server->agones);
    host_free(&server->host);
    net_free(&server->net);
    relay_free(&server->relay);
    uv_loop_close(&server->loop);
    free(server);
    return status;
}
