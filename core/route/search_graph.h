/* The graph that a search makes up as it goes: its steps, and the edges out of each. */
#pragma once

#include "core/route/search.h"

/* A careful search reaches each node this many ways, since the cheapest may lead into the tail. */
#define CAREFUL_VISITS 6

typedef enum {
    STEP_START,    /* `side` says which */
    STEP_RUN,      /* over `span`, to a junction */
    STEP_SERVE,    /* over `span`, then the approach to `target` from `offset` on */
    STEP_REVERSE,  /* on the spot */
    STEP_SET_BACK, /* at the turnout `offset` behind the head */
} StepKind;

struct Step {
    StepKind kind;
    uint32_t parent, target, visit;
    uint32_t stage; /* the next to be served */
    JunctionId junction;
    uint8_t side;
    bool reversed;
    bool priced;      /* a set-back whose room has been found and paid for */
    bool standing;    /* so it serves the stops that it covers */
    bool running_off; /* it has yet to leave the tracks that are closed to its class */
    double cost, offset;
    Span span;
};

/* What is known of a node: a place, with a stage and a way of facing. */
struct Visit {
    double best_cost;
    uint32_t times;
    uint32_t place, variant;
    uint32_t earlier; /* another visit to the same place, or NO_ID */
};

static inline bool ends_at_junction(const Step *step) {
    return step->kind == STEP_RUN || step->kind == STEP_SET_BACK;
}

/* The index of the visit to the step's node, which is made if it is new. */
uint32_t search_visit(Search *search, const Step *step);
/* Queues a step that ends at that point, unless its node has been reached as cheaply. */
void search_push(Search *search, Step step, Point point);
Point search_junction_point(const Search *search, JunctionId id);

/* Each queues what follows a step. Unless it is a plain run, `scratch` must lead up to it. */
void search_expand_junction(Search *search, uint32_t index);
void search_expand_place(Search *search, uint32_t index);
/* False, with nothing queued, if the standing train covers none of the next stage's stops. */
bool search_serve_on_the_spot(Search *search, uint32_t parent);
