#include <criterion/criterion.h>
#include <locale.h>

#include "clients/sbctl/watch/display.h"

static void apply(Display *display, const char *text) {
    JsonFault fault;
    cJSON *delta = json_parse(text, strlen(text), JSON_TRUSTED, &fault);
    cr_assert(delta);
    display_apply(display, delta);
    cJSON_Delete(delta);
}

static void assert_drawn(Display *display, uint32_t max_rows, const char *expected) {
    Buffer text = {0};
    display_draw(display, max_rows, "\n", &text);
    cr_assert_str_eq(json_text(&text), expected);
    buffer_free(&text);
}

Test(display, follows_patches_and_lines_up_its_columns) {
    cr_assert(setlocale(LC_CTYPE, "C.UTF-8"));
    Display display = {.tick_rate = 20};
    apply(&display, "{\"tick\":1,\"patch\":{\"trains\":{\"gone\":{},"
                    "\"t10\":{\"status\":\"waiting\",\"waiting_for\":[\"t9\"],"
                    "\"head\":{\"track\":\"東京\",\"at\":5}},"
                    "\"t9\":{\"status\":\"running\",\"order\":1,\"waiting_for\":[\"x\"],"
                    "\"head\":{\"track\":\"main\",\"at\":1},"
                    "\"schedule\":{\"orders\":[{\"stop\":\"a\"},{\"via\":\"b\"}]}}}}}");
    apply(&display,
          "{\"tick\":73220,\"patch\":{\"trains\":{\"gone\":null,\"never\":null,"
          "\"t9\":{\"speed\":10,\"head\":{\"at\":120},\"waiting_for\":null}}},\"events\":"
          "[{\"type\":\"arrived\",\"tick\":40,\"train\":\"t9\",\"stop\":\"\\u001b[2J\"}]}");
    assert_drawn(&display, 9,
                 "1:01:01  tick 73220  2 trains\n"
                 "TRAIN  STATUS     KM/H  TRACK       AT  ORDER  WHY\n"
                 "t9     running    36.0  main     120.0  via b\n"
                 "t10    waiting     0.0  東京       5.0         waits for t9\n");
    cr_assert_str_eq(display.events.items[0], "0:00:02  t9 arrived \\u001b[2J");
    apply(&display, "{\"tick\":0,\"reset\":true,\"patch\":{\"trains\":{\"new\":{}}}}");
    assert_drawn(&display, 0,
                 "0:00:00  tick 0  1 train, the first 0 shown\n"
                 "TRAIN  STATUS     KM/H  TRACK       AT  ORDER  WHY\n");
    display_free(&display);
}

Test(display, says_why_a_train_stands) {
    Display display = {.tick_rate = 20};
    apply(&display,
          "{\"tick\":20,\"patch\":{\"trains\":{"
          "\"a\":{\"status\":\"stored\",\"depot\":\"shed\",\"why\":{\"cause\":\"timetable\","
          "\"until\":660}},"
          "\"b\":{\"status\":\"no_route\",\"head\":{\"track\":\"main\",\"at\":5},"
          "\"why\":{\"cause\":\"curve\",\"track\":\"spur\",\"at\":40}}}},\"events\":["
          "{\"type\":\"no_route\",\"tick\":20,\"train\":\"b\",\"why\":{\"cause\":\"stop_gone\"}},"
          "{\"type\":\"delayed\",\"tick\":20,\"train\":\"c\"}]}");
    assert_drawn(&display, 9,
                 "0:00:01  tick 20  2 trains\n"
                 "TRAIN  STATUS     KM/H  TRACK       AT  ORDER  WHY\n"
                 "a      stored      0.0  shed                   timetable until 0:11:00\n"
                 "b      no_route    0.0  main       5.0         curve at 40.0 on spur\n");
    cr_assert_str_eq(display.events.items[0], "0:00:01  b no_route: stop_gone");
    cr_assert_str_eq(display.events.items[1], "0:00:01  c delayed");
    display_free(&display);
}
