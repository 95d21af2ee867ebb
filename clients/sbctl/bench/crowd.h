/* Many subscribers on one thread, which take turns to send a request and time its reply. */
#pragma once

#include "clients/sbctl/connection/connection.h"

typedef struct {
    Connection *connection;
    short events;      /* that it is being watched for */
    uint64_t answered; /* requests of the present run */
} Member;

typedef struct {
    ARRAY(Member) members;
    int poller;
} Crowd;

typedef struct {
    const char *method, *params;
    uint64_t count;
    double interval; /* between one member's request and the next member's */
    double seconds;  /* to go on reading, at least */
} Requests;

typedef struct {
    /* Each runs from when the request was due, so a stall counts against all that it delays. */
    ARRAY(double) latencies;
    uint64_t notifications, bytes;
    double seconds;
} Readings;

/* Each is false after reporting a failure. Close the crowd either way. */
bool crowd_open(Crowd *crowd);
/* Connects one more member, and returns once it has subscribed with those parameters. */
bool crowd_join(Crowd *crowd, const Endpoint *endpoint, const char *subscription);
/* Returns once every request is answered. `readings` must be zeroed, and the caller frees it. */
bool crowd_run(Crowd *crowd, Requests requests, Readings *readings);
void crowd_close(Crowd *crowd);
