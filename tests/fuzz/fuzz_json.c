/* Any bytes as JSON and as a request. Whatever the scan takes, cJSON must take too, and whatever
 * the writer makes of it must pass the scan. */
#include <assert.h>

#include "protocol/json/write.h"
#include "protocol/message.h"

static void assert_is_json(Buffer *text) {
    JsonFault fault;
    bool valid = json_scan(text->bytes, text->length, JSON_TRUSTED, &fault);
    assert(valid && memchr(text->bytes, '\n', text->length) == NULL);
    text->length = 0;
}

static void check_parse(JsonSlice text, Buffer *out) {
    JsonFault fault;
    bool scanned = json_scan(text.bytes, text.length, JSON_TRUSTED, &fault);
    cJSON *json = json_parse(text.bytes, text.length, JSON_TRUSTED, &fault);
    assert(scanned == (json != NULL));
    for (const cJSON *value = json; value; value = value->next ? value->next : value->child) {
        json_compact(out, json_source(text, value));
        assert_is_json(out);
    }
    cJSON_Delete(json);
    cJSON_Delete(json_parse(text.bytes, text.length, JSON_STRICT, &fault));
}

static void check_refusals(JsonSlice text, Buffer *out) {
    Message *message = message_parse(text.bytes, text.length);
    for (uint32_t i = 0; i < message->count; i++) {
        const Request *request = &message->requests[i];
        Failure failure;
        if (request_admit(request, &(Caller){.role = ROLE_ADMIN}, &failure)) continue;
        reply_failure(out, request, &failure);
        if (request->answered) assert_is_json(out);
    }
    message_free(message);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    JsonSlice text = {(const char *)data, size};
    Buffer out = {0};
    check_parse(text, &out);
    check_refusals(text, &out);
    json_string_bytes(&out, text.bytes, text.length);
    assert_is_json(&out);
    buffer_free(&out);
    return 0;
}
