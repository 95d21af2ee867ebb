/* The sizes and ranges that a world accepts. Lengths are metres, and times seconds. */
#pragma once

enum {
    MAX_ID_BYTES = 64,
    MAX_META_BYTES = 4096,
    MAX_TRACKS = 1000000,
    MAX_STOPS = 200000,
    MAX_SIGNALS = 200000,
    MAX_SIGNALS_TOGETHER = 64, /* facing one way within a metre of a new one */
    MAX_TRAINS = 200000,
    MAX_EVENTS_KEPT = 100000,
    MAX_PIECES = 10000,
    MAX_CARS = 1000,
    MAX_ORDERS = 1000,
    MAX_GUESTS = 1000,
    MAX_LEGS = 32,
    MAX_CLASSES = 32,
    MAX_HALTS_FORETOLD = 100,
    MAX_TILES = 100000,
    MAX_FORCE_POINTS = 1000,
    MAX_CAR_FORCE_POINTS = 10000, /* of all the cars of a train */
    MAX_FORCE_POINTS_TO_SPLIT = 2 * MAX_CAR_FORCE_POINTS,
    MAX_SPEED_RANGES = 1000,
    MAX_STOP_TRACKS = 1000,
    MAX_TICK_RATE = 1000,
};

#define MAX_COORDINATE 1e7
#define MIN_RADIUS 0.1
#define MAX_RADIUS 1e6
#define MIN_TRACK_LENGTH 0.1
#define MAX_TRACK_LENGTH 1e6
#define MAX_GRADE 100.0
#define MIN_SPEED 0.01
#define MAX_SPEED 200.0
#define MIN_ACCELERATION 0.01
#define MAX_ACCELERATION 100.0
#define MIN_CAR_LENGTH 0.1
#define MAX_CAR_LENGTH 1000.0
#define MIN_BOGIE_SPACING 0.01
#define MAX_CLEARANCE 100.0
#define MAX_HEADROOM 1000.0
#define MAX_REVERSAL_PENALTY 1e9
#define MAX_PUSH_PENALTY 1e3
#define MAX_WRONG_WAY_PENALTY 1000.0
#define MAX_PRIORITY 100
#define MAX_COUPLING_GAP 1.0
#define MAX_WAIT 1e9
#define MIN_MASS 0.001
#define MAX_MASS 1e12
#define MAX_FORCE 1e12

/* Ticks and serial numbers stay exact as doubles. */
#define MAX_COUNTER (1ULL << 53)
