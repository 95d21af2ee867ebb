#include "server/store/retract.h"

#include "protocol/json/write.h"
#include "protocol/message.h"

/* Every reply starts like this. Results may be huge, so they are not parsed. */
static const char reply_start[] = "{\"jsonrpc\":\"2.0\",\"id\":";

static bool is_reply(JsonSlice line, size_t at) {
    size_t length = sizeof reply_start - 1;
    return line.length - at > length && memcmp(line.bytes + at, reply_start, length) == 0;
}

static void refuse(Buffer *out, JsonSlice line, size_t at, const RailError *error) {
    size_t id = at + sizeof reply_start - 1;
    Request request = {.id = {line.bytes + id, json_skip_value(line, id) - id}, .answered = true};
    reply_error(out, &request, error);
}

static void retract_line(Buffer *out, JsonSlice line, const RailError *error) {
    if (is_reply(line, 0)) {
        refuse(out, line, 0, error);
        json_raw(out, "\n");
    } else if (line.bytes[0] == '[') {
        json_raw(out, "[");
        for (size_t at = 1; is_reply(line, at); at = json_skip_value(line, at) + 1) {
            json_item(out);
            refuse(out, line, at, error);
        }
        json_raw(out, "]\n");
    } else if (line.bytes[0] != '{') {
        buffer_append(out, line.bytes, line.length); /* metrics */
    }
}

void retract_output(Batch *batch, const RailError *error) {
    Buffer out = {0};
    const char *next = batch->output.bytes;
    ARRAY_EACH (Delivery, delivery, &batch->deliveries) {
        size_t start = out.length;
        for (size_t left = delivery->length; left > 0;) {
            const char *newline = memchr(next, '\n', left);
            size_t length = newline ? (size_t)(newline - next) + 1 : left;
            retract_line(&out, (JsonSlice){next, length}, error);
            next += length;
            left -= length;
        }
        if (delivery->in_doubt) {
            out.length = start;
            delivery->farewell = FAREWELL_STORAGE;
        }
        delivery->length = out.length - start;
    }
    buffer_free(&batch->output);
    batch->output = out;
    batch->addressed = out.length;
}
