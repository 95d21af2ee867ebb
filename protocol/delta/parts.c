#include "protocol/delta/parts.h"

#include "protocol/json/write.h"
#include "protocol/state/things.h"

/* The most that ending a part can add: closing brackets, the other empty tables, the events,
 * `more` and a newline. */
enum { ENDING_BYTES = 96 };

static Buffer *open_part(Parts *parts) {
    if (!parts->begun) {
        parts->out->length = 0;
        json_raw(parts->out, "{\"jsonrpc\":\"2.0\",\"method\":\"delta\",\"params\":{");
        json_put_integer(parts->out, "tick", parts->tick);
        parts->begun = true;
        parts->section = SECTION_NONE;
        parts->items = 0;
    }
    return parts->out;
}

Buffer *parts_header(Parts *parts) {
    Buffer *out = open_part(parts);
    parts->items++;
    return out;
}

void parts_touch(Parts *parts, int section) {
    Buffer *out = open_part(parts);
    if (parts->section == section) return;
    if (parts->section != SECTION_NONE) {
        json_raw(out, "}");
    } else if (parts->has_patch) {
        json_put_raw(out, "patch", "{");
    }
    if (section == SECTION_EVENTS) {
        json_raw(out, parts->has_patch ? "},\"events\":[" : ",\"events\":[");
    } else {
        json_put_raw(out, kind_table((Kind)section), "{");
    }
    parts->section = section;
}

static void send_part(Parts *parts, bool more) {
    parts_touch(parts, SECTION_EVENTS);
    json_raw(parts->out, more ? "],\"more\":true}}" : "]}}");
    parts->sink.send(parts->sink.context, parts->out->bytes, parts->out->length);
    parts->begun = false;
}

Buffer *parts_begin_item(Parts *parts, int section) {
    Buffer *out = parts->begun ? parts->out : open_part(parts);
    parts->before.length = out->length;
    parts->before.section = parts->section;
    if (parts->section != section) parts_touch(parts, section);
    json_item(out);
    parts->before.item_start = out->length;
    return out;
}

void parts_end_item(Parts *parts) {
    Buffer *out = parts->out, *item = parts->spare;
    if (parts->items > 0 && out->length + ENDING_BYTES > parts->max_bytes) {
        int section = parts->section;
        item->length = 0;
        buffer_append(item, out->bytes + parts->before.item_start,
                      out->length - parts->before.item_start);
        out->length = parts->before.length;
        parts->section = parts->before.section;
        send_part(parts, true);
        parts_touch(parts, section);
        buffer_append(out, item->bytes, item->length);
    }
    parts->items++;
}

void parts_cut(Parts *parts) {
    if (parts->begun) send_part(parts, true);
}

void parts_finish(Parts *parts) {
    if (parts->begun) send_part(parts, false);
}
