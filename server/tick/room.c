#include "server/tick/room.h"

void room_init(Room *room, HostedWorld *hosted) {
    *room = (Room){.hosted = hosted, .wake_at = NEVER};
    TAILQ_INIT(&room->waiting);
}

void room_free(Room *room) {
    ARRAY_FREE(&room->members);
    ARRAY_FREE(&room->arrivals);
    ARRAY_FREE(&room->letters);
}

static void place(Agenda *agenda, Room *room, uint32_t index) {
    agenda->heap.items[index] = room;
    room->agenda_index = index;
}

static void sift_up(Agenda *agenda, Room *room, uint32_t index) {
    for (uint32_t parent; index > 0; index = parent) {
        parent = (index - 1) / 2;
        if (agenda->heap.items[parent]->wake_at <= room->wake_at) break;
        place(agenda, agenda->heap.items[parent], index);
    }
    place(agenda, room, index);
}

static void remove_first(Agenda *agenda) {
    Room **heap = agenda->heap.items, *last = heap[--agenda->heap.count];
    uint32_t index = 0, count = agenda->heap.count;
    for (uint32_t child; (child = 2 * index + 1) < count; index = child) {
        child += child + 1 < count && heap[child + 1]->wake_at < heap[child]->wake_at;
        if (last->wake_at <= heap[child]->wake_at) break;
        place(agenda, heap[child], index);
    }
    place(agenda, last, index);
}

void agenda_wake(Agenda *agenda, Room *room, Nanos at) {
    if (at >= room->wake_at) return;
    bool listed = room->wake_at != NEVER;
    room->wake_at = at;
    if (room->held) return;
    if (!listed) ARRAY_PUSH(&agenda->heap, room);
    sift_up(agenda, room, listed ? room->agenda_index : agenda->heap.count - 1);
}

Nanos agenda_next(const Agenda *agenda) {
    return agenda->heap.count > 0 ? agenda->heap.items[0]->wake_at : NEVER;
}

static uint32_t count_due_from(const Agenda *agenda, uint32_t index, Nanos now, uint32_t most) {
    if (most == 0 || index >= agenda->heap.count || agenda->heap.items[index]->wake_at > now)
        return 0;
    uint32_t count = 1 + count_due_from(agenda, 2 * index + 1, now, most - 1);
    return count + count_due_from(agenda, 2 * index + 2, now, most - count);
}

uint32_t agenda_count_due(const Agenda *agenda, Nanos now, uint32_t most) {
    return count_due_from(agenda, 0, now, most);
}

Room *agenda_take(Agenda *agenda, Nanos now) {
    if (agenda_next(agenda) > now) return NULL;
    Room *room = agenda->heap.items[0];
    remove_first(agenda);
    agenda_hold(agenda, room);
    return room;
}

void agenda_hold(Agenda *agenda, Room *room) {
    room->held = true;
    room->wake_at = NEVER;
    agenda->held_count++;
}

void agenda_release(Agenda *agenda, Room *room, Nanos wake_at, Nanos now) {
    wake_at = later(sooner(wake_at, room->wake_at), now);
    room->held = false;
    room->wake_at = NEVER;
    agenda->held_count--;
    agenda_wake(agenda, room, wake_at);
}

void agenda_retire(Agenda *agenda) {
    agenda->held_count--;
}
