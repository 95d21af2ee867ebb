#include "core/guests.h"

#include "core/base/limits.h"

/* Searches records of that size which each begin with a name. True if it is there, and in any case
 * sets `index` to where it belongs. */
static bool find_name(const void *records, uint32_t count, size_t size, const char *name,
                      uint32_t *index) {
    uint32_t low = 0, high = count;
    while (low < high) {
        *index = (low + high) / 2;
        const Text *const *found = (const void *)((const char *)records + *index * size);
        int order = strcmp((*found)->chars, name);
        if (order == 0) return true;
        *(order < 0 ? &low : &high) = *index + (order < 0);
    }
    *index = low;
    return false;
}

static bool find_host(const GuestLists *lists, const char *host, uint32_t *index) {
    return find_name(lists->items, lists->count, sizeof(GuestList), host, index);
}

static bool find_guest(const GuestList *list, const char *guest, uint32_t *index) {
    return find_name(list->guests.items, list->guests.count, sizeof(Text *), guest, index);
}

bool guests_admit(const GuestLists *lists, const Text *host, const char *visitor) {
    if (host == NULL || visitor == NULL || strcmp(host->chars, visitor) == 0) return true;
    uint32_t index;
    return find_host(lists, host->chars, &index) &&
           find_guest(&lists->items[index], visitor, &index);
}

GuestList guest_list_make(const char *host, const char *const *guests, uint32_t count) {
    GuestList list = {.host = text_new(host)};
    for (uint32_t i = 0, index; i < count; i++) {
        if (!find_guest(&list, guests[i], &index))
            ARRAY_INSERT(&list.guests, index, text_new(guests[i]));
    }
    return list;
}

void guest_list_free(GuestList *list) {
    text_release(list->host);
    for (uint32_t i = 0; i < list->guests.count; i++) text_release(list->guests.items[i]);
    ARRAY_FREE(&list->guests);
}

void guests_swap(GuestLists *lists, GuestList *list) {
    uint32_t index;
    if (!find_host(lists, list->host->chars, &index))
        ARRAY_INSERT(lists, index, (GuestList){.host = text_share(list->host)});
    GuestList *kept = &lists->items[index], former = *kept;
    *kept = *list;
    *list = former;
    if (kept->guests.count > 0) return;
    guest_list_free(kept);
    ARRAY_REMOVE(lists, index);
}

void guests_free(GuestLists *lists) {
    ARRAY_EACH (GuestList, list, lists) guest_list_free(list);
    ARRAY_FREE(lists);
}

static void name_code(Text **name, const Text *before, const char *field, Codec *codec) {
    codec_text(codec, field, name, MAX_ID_BYTES);
    codec_require(codec, *name && (before == NULL || strcmp(before->chars, (*name)->chars) < 0),
                  field);
}

void guests_code(GuestLists *lists, Codec *codec) {
    CODEC_ARRAY(codec, "guest lists", lists, UINT32_MAX);
    ARRAY_EACH (GuestList, list, lists) {
        name_code(&list->host, list == lists->items ? NULL : list[-1].host, "host", codec);
        CODEC_ARRAY(codec, "guests", &list->guests, MAX_GUESTS);
        codec_require(codec, list->guests.count > 0, "guests");
        Text **guests = list->guests.items;
        for (uint32_t i = 0; i < list->guests.count; i++)
            name_code(&guests[i], i == 0 ? NULL : guests[i - 1], "guest", codec);
        codec_end_record(codec);
    }
}
