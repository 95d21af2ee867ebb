/* A script, checked from end to end before any of it is sent. */
#pragma once

#include "clients/sbctl/json.h"
#include "core/base/array.h"
#include "core/base/error.h"

typedef struct {
    uint32_t line;
    JsonSlice method, params; /* as written; empty if absent */
    /* Each may be NULL. A step with an `event` waits for it, and has no method. */
    cJSON *expect, *expect_error, *event;
    double tolerance;
    double within; /* simulated seconds to wait */
    bool is_hello;
    /* It may change the connection's world or subscription. */
    bool changes_session;
} Step;

typedef ARRAY(Step) Steps;

/* `text` is a file's bytes. It is rewritten, and outlives the steps. Free them either way. */
bool steps_parse(Buffer *text, Steps *steps, uint32_t *line, RailError *error);
void steps_free(Steps *steps);
