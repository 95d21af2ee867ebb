/* A game loop with no graphics: it runs a train along a line, and saves the game. */
#include <stdio.h>
#include <string.h>
#include <switchback.h>

static void call(SbWorld *world, const char *method, const char *params) {
    char request[512];
    snprintf(request, sizeof request, "{\"id\":1,\"method\":\"%s\",\"params\":%s}", method, params);
    sb_send(world, request, strlen(request));
    for (const char *reply; (reply = sb_receive(world, NULL)) != NULL;) {
        if (strstr(reply, "\"error\":")) puts(reply);
    }
}

int main(void) {
    SbWorld *world = sb_open(20, 1);
    call(world, "lay_track",
         "{\"id\":\"main\",\"from\":{\"x\":0,\"y\":0,\"heading\":0},"
         "\"pieces\":[{\"length\":100},{\"radius\":150,\"angle\":45},{\"length\":100}]}");
    call(world, "add_stop", "{\"id\":\"end\",\"track\":\"main\",\"at\":270,\"length\":60}");
    call(world, "add_train",
         "{\"id\":\"local\",\"track\":\"main\",\"at\":70,\"cars\":[{\"length\":20,\"count\":2}]}");
    call(world, "set_schedule", "{\"train\":\"local\",\"orders\":[{\"stop\":\"end\"}]}");
    call(world, "set_clock", "{\"paused\":false}");

    SbCar cars[64];
    size_t count = 0;
    for (int frame = 0; frame < 60 * 60; frame++) {
        sb_advance(world, 1.0 / 60);
        count = sb_read_cars(world, cars, 64); /* a game would draw them here */
    }
    for (size_t i = 0; i < count && i < 64; i++) {
        printf("car %u of %s is at %.1f, %.1f, heading %.0f\n", cars[i].number,
               sb_train_id(world, cars[i].train), cars[i].x, cars[i].y, cars[i].heading);
    }

    size_t length;
    const void *saved = sb_save(world, &length);
    SbWorld *later = sb_open(20, 0);
    const char *problem = sb_load(later, saved, length);
    puts(problem != NULL ? problem : "saved and loaded");
    sb_close(later);
    sb_close(world);
    return 0;
}
