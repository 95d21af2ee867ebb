#include "protocol/delta/parts.h"

#include "protocol/state/things.h"

Buffer *parts_open(Parts *parts) {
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
    Buffer *out = parts_open(parts);
    parts->items++;
    return out;
}

void parts_touch(Parts *parts, int section) {
    Buffer *out = parts_open(parts);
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

void parts_carry_item(Parts *parts) {
    Buffer *out = parts->out, *item = parts->spare;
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

void parts_cut(Parts *parts) {
    if (parts->begun) send_part(parts, true);
}

void parts_finish(Parts *parts) {
    if (parts->begun) send_part(parts, false);
}
