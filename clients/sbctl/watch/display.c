#include "clients/sbctl/watch/display.h"

#include <math.h>
#include <wchar.h>

#include "clients/sbctl/report.h"
#include "protocol/script/decode.h"

enum { TRAIN, STATUS, SPEED, TRACK, AT, ORDER, WHY, COLUMN_COUNT };
enum { MAX_CELL_WIDTH = 32 };

static const char *const headings[COLUMN_COUNT] = {"TRAIN", "STATUS", "KM/H", "TRACK",
                                                   "AT",    "ORDER",  "WHY"};

/* RFC 7386. It moves values out of `patch`. */
static void merge_patch(cJSON *target, cJSON *patch) {
    for (cJSON *value = patch->child, *next; value; value = next) {
        next = value->next;
        cJSON *present = cJSON_GetObjectItemCaseSensitive(target, value->string);
        if (cJSON_IsObject(value) && cJSON_IsObject(present)) {
            merge_patch(present, value);
            continue;
        }
        cJSON_Delete(cJSON_DetachItemViaPointer(target, present));
        /* It keeps its key. */
        if (!cJSON_IsNull(value))
            cJSON_AddItemToArray(target, cJSON_DetachItemViaPointer(patch, value));
    }
}

static void remove_row(Display *display, uint32_t index) {
    Row gone = display->rows.items[index], last = display->rows.items[--display->rows.count];
    display->rows.items[index] = last;
    names_put(&display->row_by_id, last.id, index);
    names_remove(&display->row_by_id, gone.id->chars);
    text_release(gone.id);
    cJSON_Delete(gone.state);
    display->sorted = false;
}

static void apply_train(Display *display, cJSON *patch) {
    static const char *const unshown[] = {"cars", "bogies", "turnouts", "meta"};
    uint32_t index = names_find(&display->row_by_id, patch->string);
    if (!cJSON_IsObject(patch)) {
        if (index != NO_ID) remove_row(display, index);
        return;
    }
    if (index == NO_ID) {
        index = display->rows.count;
        ARRAY_PUSH(&display->rows, (Row){text_new(patch->string), cJSON_CreateObject()});
        names_put(&display->row_by_id, display->rows.items[index].id, index);
        display->sorted = false;
    }
    for (size_t i = 0; i < COUNT_OF(unshown); i++) {
        cJSON_DeleteItemFromObjectCaseSensitive(patch, unshown[i]);
    }
    merge_patch(display->rows.items[index].state, patch);
}

static void append_clock(Buffer *text, const Display *display, double tick) {
    double seconds = floor(tick / display->tick_rate);
    buffer_printf(text, "%.0f:%02.0f:%02.0f", floor(seconds / 3600),
                  floor(fmod(seconds, 3600) / 60), fmod(seconds, 60));
}

static void append_ids(Buffer *text, const cJSON *ids) {
    const cJSON *id;
    cJSON_ArrayForEach (id, ids) {
        if (id != ids->child) buffer_append_text(text, ", ");
        if (cJSON_IsString(id)) append_printable(text, id->valuestring);
    }
}

/* For a train or an event. The trains that it waits for say more than the cause does. */
static void append_why(Buffer *text, const Display *display, const cJSON *thing) {
    const cJSON *why = json_member(thing, "why"), *others = json_member(thing, "waiting_for");
    if (json_member(why, "signal")) {
        buffer_append_text(text, "at signal ");
        append_printable(text, member_text(why, "signal"));
        if (cJSON_GetArraySize(others) == 0) return;
        buffer_append_text(text, ", ");
    }
    if (cJSON_GetArraySize(others) > 0) {
        buffer_append_text(text, "waits for ");
        append_ids(text, others);
        return;
    }
    append_printable(text, member_text(why, "cause"));
    if (json_member(why, "until")) {
        buffer_append_text(text, " until ");
        append_clock(text, display, member_number(why, "until") * display->tick_rate);
    }
    if (json_member(why, "track")) {
        buffer_printf(text, " at %.1f on ", member_number(why, "at"));
        append_printable(text, member_text(why, "track"));
    }
}

static void add_event(Display *display, const cJSON *event) {
    Buffer line = {0};
    append_clock(&line, display, member_number(event, "tick"));
    buffer_append_text(&line, "  ");
    append_printable(&line, member_text(event, "train"));
    append_ids(&line, json_member(event, "trains"));
    buffer_append_text(&line, " ");
    append_printable(&line, member_text(event, "type"));
    if (json_member(event, "stop") || json_member(event, "other")) buffer_append_text(&line, " ");
    append_printable(&line, member_text(event, "other"));
    append_printable(&line, member_text(event, "stop"));
    if (json_member(event, "why")) buffer_append_text(&line, ": ");
    append_why(&line, display, event);
    ARRAY_PUSH(&display->events, line.bytes);
}

void display_apply(Display *display, cJSON *delta) {
    const cJSON *trains = json_member(json_member(delta, "patch"), "trains");
    const cJSON *clock = json_member(delta, "clock");
    if (cJSON_IsTrue(json_member(delta, "reset")) || cJSON_IsNull(trains)) {
        while (display->rows.count > 0) remove_row(display, display->rows.count - 1);
    }
    display->tick = member_number(delta, "tick");
    if (clock) display->paused = cJSON_IsTrue(json_member(clock, "paused"));
    cJSON *item;
    cJSON_ArrayForEach (item, trains) {
        if (item->string) apply_train(display, item);
    }
    cJSON_ArrayForEach (item, json_member(delta, "events")) add_event(display, item);
}

void display_trim_events(Display *display, uint32_t count) {
    if (display->events.count <= count) return;
    uint32_t dropped = display->events.count - count;
    for (uint32_t i = 0; i < dropped; i++) free(display->events.items[i]);
    memmove((void *)display->events.items, (void *)(display->events.items + dropped),
            count * sizeof(char *));
    display->events.count = count;
}

static void append_order(Buffer *cell, const cJSON *train) {
    const cJSON *orders = json_member(json_member(train, "schedule"), "orders");
    double index = json_member(train, "order") ? member_number(train, "order") : -1;
    const cJSON *order =
        index >= 0 && index < INT16_MAX ? cJSON_GetArrayItem(orders, (int)index) : NULL;
    if (strcmp(member_text(train, "status"), "idle") == 0) return;
    if (json_member(order, "via")) buffer_append_text(cell, "via ");
    if (json_member(order, "couple")) buffer_append_text(cell, "couple ");
    append_printable(cell, member_text(order, "couple"));
    append_printable(cell, member_text(order, "via"));
    append_printable(cell, member_text(order, "stop"));
    append_printable(cell, member_text(order, "station"));
}

/* A NULL row is the heading. */
static const char *cell_text(Buffer *cell, const Display *display, const Row *row, int column) {
    if (row == NULL) return headings[column];
    const cJSON *train = row->state, *head = json_member(train, "head");
    cell->length = 0;
    switch (column) {
    case TRAIN: append_printable(cell, row->id->chars); break;
    case STATUS: append_printable(cell, member_text(train, "status")); break;
    case SPEED: buffer_printf(cell, "%.1f", member_number(train, "speed") * 3.6); break;
    case TRACK:
        append_printable(cell, head ? member_text(head, "track") : member_text(train, "depot"));
        break;
    case AT:
        if (head) buffer_printf(cell, "%.1f", member_number(head, "at"));
        break;
    case ORDER: append_order(cell, train); break;
    default: append_why(cell, display, train);
    }
    return json_text(cell);
}

/* In a terminal's columns. */
static int width_of(const char *text) {
    int width = 0;
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t point;
        size_t size = decode_utf8(text, (size_t)(end - text), &point);
        int columns = wcwidth((wchar_t)point);
        width += columns < 0 ? 1 : columns;
        text += size ? size : 1;
    }
    return width;
}

static void draw_row(Buffer *text, Buffer *cell, const Display *display, const Row *row,
                     const int *widths) {
    for (int column = 0; column < COLUMN_COUNT; column++) {
        const char *content = cell_text(cell, display, row, column);
        int spare = widths[column] - width_of(content);
        if (spare < 0) spare = 0;
        bool number = column == SPEED || column == AT;
        buffer_printf(text, "%*s%s%*s  ", number ? spare : 0, "", content, number ? 0 : spare, "");
    }
    while (text->bytes[text->length - 1] == ' ') text->length--;
}

static int compare_rows(const void *a, const void *b) {
    return strverscmp(((const Row *)a)->id->chars, ((const Row *)b)->id->chars);
}

static void sort_rows(Display *display) {
    if (display->sorted) return;
    ARRAY_SORT(&display->rows, compare_rows);
    for (uint32_t i = 0; i < display->rows.count; i++) {
        names_put(&display->row_by_id, display->rows.items[i].id, i);
    }
    display->sorted = true;
}

static void draw_title(const Display *display, uint32_t shown, Buffer *text) {
    uint32_t count = display->rows.count;
    append_clock(text, display, display->tick);
    buffer_printf(text, "  tick %.0f%s  %u train%s", display->tick,
                  display->paused ? " (paused)" : "", count, count == 1 ? "" : "s");
    if (shown < count) buffer_printf(text, ", the first %u shown", shown);
}

void display_draw(Display *display, uint32_t max_rows, const char *line_end, Buffer *text) {
    sort_rows(display);
    uint32_t shown = display->rows.count < max_rows ? display->rows.count : max_rows;
    /* Numbers get room to grow, so that columns keep still. */
    int widths[COLUMN_COUNT] = {[STATUS] = 8, [SPEED] = 5, [AT] = 7};
    Buffer cell = {0};
    for (uint32_t i = 0; i <= shown; i++) {
        for (int column = 0; column < COLUMN_COUNT; column++) {
            int width =
                width_of(cell_text(&cell, display, i ? &display->rows.items[i - 1] : NULL, column));
            if (width > MAX_CELL_WIDTH) width = MAX_CELL_WIDTH;
            if (width > widths[column]) widths[column] = width;
        }
    }
    draw_title(display, shown, text);
    buffer_append_text(text, line_end);
    for (uint32_t i = 0; i <= shown; i++) {
        draw_row(text, &cell, display, i ? &display->rows.items[i - 1] : NULL, widths);
        buffer_append_text(text, line_end);
    }
    buffer_free(&cell);
}

void display_free(Display *display) {
    while (display->rows.count > 0) remove_row(display, display->rows.count - 1);
    display_trim_events(display, 0);
    ARRAY_FREE(&display->rows);
    ARRAY_FREE(&display->events);
    names_free(&display->row_by_id);
}
