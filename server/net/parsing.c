#include "server/net/parsing.h"

#include "core/base/memory.h"

/* How long a message may wait for memory before the client that holds the most is closed. */
#define PATIENCE (10 * SECOND)

struct Parse {
    uv_work_t work;
    TAILQ_ENTRY(Parse) in_queue;
    Net *net;
    Connection *connection; /* NULL once it has closed */
    bool begun;
    Buffer text;
    size_t reserved;
    Mail mail;
};

static Mail parse(const char *bytes, size_t length) {
    Nanos started = steady_now();
    Message *message = message_parse(bytes, length);
    return (Mail){.kind = MAIL_MESSAGE, .message = message, .parse_time = steady_now() - started};
}

static void post(Connection *connection, Mail mail) {
    connection->in_flight_cost += mail.message->cost;
    connection->net->relay->parsed_bytes += mail.message->cost;
    mail.link = connection->link;
    ARRAY_PUSH(&connection->net->outbox, mail);
}

static bool has_memory_for(const Net *net, size_t length) {
    return net->relay->parsed_bytes + message_most_cost(length) <= PARSED_BYTES_LIMIT;
}

void parsing_take(Connection *connection, const char *bytes, size_t length) {
    Net *net = connection->net;
    bool always_fits = length <= SMALL_MESSAGE_BYTES && connection->in_flight_cost == 0;
    if (always_fits || (length <= LARGE_MESSAGE_BYTES && has_memory_for(net, length))) {
        post(connection, parse(bytes, length));
        return;
    }
    Parse *waiting = connection->parse = memory_new(1, sizeof *waiting);
    *waiting = (Parse){.work.data = waiting, .net = net, .connection = connection};
    buffer_append(&waiting->text, bytes, length);
    connection->unparsed_bytes = length;
    TAILQ_INSERT_TAIL(&net->parse_queue, waiting, in_queue);
}

static void part_from_connection(Parse *waiting) {
    waiting->connection->parse = NULL;
    waiting->connection->unparsed_bytes = 0;
    waiting->connection = NULL;
}

void parsing_cancel(Connection *connection) {
    Parse *waiting = connection->parse;
    if (waiting == NULL) return;
    part_from_connection(waiting);
    if (waiting->begun) return;
    TAILQ_REMOVE(&connection->net->parse_queue, waiting, in_queue);
    buffer_free(&waiting->text);
    free(waiting);
}

/* On the pool's thread. */
static void do_parse(uv_work_t *work) {
    Parse *job = work->data;
    job->mail = parse(job->text.bytes, job->text.length);
    buffer_free(&job->text);
}

static void on_parsed(uv_work_t *work, int status) {
    (void)status;
    Parse *job = work->data;
    Connection *connection = job->connection;
    if (connection != NULL) {
        post(connection, job->mail);
        part_from_connection(job);
        connection_mark(connection);
    } else {
        message_free(job->mail.message);
    }
    job->net->relay->parsed_bytes -= job->reserved;
    job->net->parsing = false;
    free(job);
}

static void begin(Net *net, Parse *job) {
    TAILQ_REMOVE(&net->parse_queue, job, in_queue);
    job->begun = net->parsing = true;
    job->reserved = message_most_cost(job->text.length);
    net->relay->parsed_bytes += job->reserved;
    uv_queue_work(net->listener.loop, &job->work, do_parse, on_parsed);
}

static void drop_greediest(Net *net) {
    Connection *connection, *greediest = TAILQ_FIRST(&net->all);
    TAILQ_FOREACH(connection, &net->all, in_all) {
        if (connection->in_flight_cost > greediest->in_flight_cost) greediest = connection;
    }
    if (greediest->in_flight_cost > 0)
        connection_drop(greediest, "its requests held memory that others were waiting for");
}

/* A message that would only hold its memory while an earlier one is run lets others go first. */
static Parse *next_in_turn(const Net *net) {
    Parse *job;
    TAILQ_FOREACH(job, &net->parse_queue, in_queue) {
        if (job->connection->in_flight_cost == 0) break;
    }
    return job;
}

void parsing_advance(Net *net) {
    Parse *job = net->parsing ? NULL : next_in_turn(net);
    if (job == NULL || has_memory_for(net, job->text.length)) {
        net->parse_stalled_at = NEVER;
        if (job != NULL) begin(net, job);
        return;
    }
    Nanos now = steady_now();
    net->parse_stalled_at = sooner(net->parse_stalled_at, now);
    if (now - net->parse_stalled_at < PATIENCE) return;
    net->parse_stalled_at = now;
    drop_greediest(net);
}
