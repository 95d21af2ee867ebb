/* Switchback inside your own process: one railway world that speaks the server's JSON.
 *
 * The library uses no thread, socket, file, clock or signal, and ignores the locale. Worlds share
 * nothing, so each may be used from a thread of its own, but by one thread at a time. Bad input
 * gets an error. Only a failed allocation or a bug in the library calls abort().
 *
 * A pointer that the library returns is good until the next call with the same world. */
#ifndef SWITCHBACK_H
#define SWITCHBACK_H

#include <stddef.h>
#include <stdint.h>

#if defined(SB_BUILDING) && defined(_WIN32)
#define SB_API __declspec(dllexport)
#elif defined(SB_BUILDING)
#define SB_API __attribute__((visibility("default")))
#else
#define SB_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SbWorld SbWorld;

/* An empty, paused world, in which the caller is an admin. `seed` decides random turns. NULL unless
 * `tick_rate`, the ticks to a simulated second, is from 1 to 1000. The server's default is 20. */
SB_API SbWorld *sb_open(uint32_t tick_rate, uint64_t seed);
/* Takes NULL too. */
SB_API void sb_close(SbWorld *world);

/* Carries out one JSON-RPC message, or batch, at once. The text needs no NUL. */
SB_API void sb_send(SbWorld *world, const char *json, size_t length);
/* The next reply or notification, or NULL if there is none. It ends with a NUL, which is not
 * counted in `*length`. `length` may be NULL. Read until NULL after sb_send and sb_advance. */
SB_API const char *sb_receive(SbWorld *world, size_t *length);

/* Lets that much real time pass, and returns how many ticks ran. Call it once a frame. It follows
 * `set_clock`, so it does nothing until that has been sent with "paused": false. What is left of a
 * tick is carried over. More than one second counts as one, so a stall never snowballs. */
SB_API uint32_t sb_advance(SbWorld *world, double seconds);

/* The whole world, in the bytes that `sbctl export` writes and `sbctl restore` reads. */
SB_API const void *sb_save(SbWorld *world, size_t *length);
/* Replaces the world with a saved one. Returns NULL, or else why it could not and changes nothing.
 * A subscription carries on, with `reset`. The world is paused if it was, or was when saved. */
SB_API const char *sb_load(SbWorld *world, const void *bytes, size_t length);

/* Metres, with x east, y north and z up. */
typedef struct {
    double x, y, z;  /* midway between its bogies, at the height of the rails */
    double heading;  /* of its nose, in degrees anticlockwise from east */
    double pitch;    /* in degrees; positive is nose up */
    double length;   /* over its couplers */
    uint32_t train;  /* for sb_train_id. It lasts until that train is removed or a world loaded */
    uint32_t number; /* its index in the train's `cars` */
} SbCar;

/* Writes up to `capacity` cars, train by train, and returns how many there are in all. While the
 * clock runs they are placed between the last two ticks, so that they move evenly at any frame
 * rate. On a paused world they are where the state says. A train in a depot has none. */
SB_API size_t sb_read_cars(SbWorld *world, SbCar *cars, size_t capacity);
/* The id that the JSON knows that train by, or NULL if there is none. */
SB_API const char *sb_train_id(SbWorld *world, uint32_t train);

#ifdef __cplusplus
}
#endif

#endif
