#include "clients/sbctl/transfer/transfer.h"

#include <stdarg.h>

#include "clients/sbctl/json.h"
#include "clients/sbctl/report.h"
#include "protocol/json/base64.h"

enum { PIECE_BYTES = 3 << 18 };

static void read_stamp(const cJSON *result, Stamp *stamp) {
    stamp->tick = member_number(result, "tick");
    snprintf(stamp->hash, sizeof stamp->hash, "%s", member_text(result, "hash"));
}

static bool fetch_piece(Connection *connection, Buffer *image, double *size, Stamp *stamp) {
    size_t offset = image->length;
    char params[48];
    snprintf(params, sizeof params, "{\"offset\":%zu}", offset);
    cJSON *result = connection_call(connection, "export_world", params);
    if (result == NULL) return false;
    bool decoded =
        base64_append_decoded(image, member_text(result, "data")) && image->length > offset;
    *size = member_number(result, "size");
    read_stamp(result, stamp);
    cJSON_Delete(result);
    return decoded || report_failure("export_world: the server sent a malformed piece");
}

bool download_world(Connection *connection, Buffer *image, Stamp *stamp) {
    for (double size = 1; (double)image->length < size;) {
        if (!fetch_piece(connection, image, &size, stamp)) return false;
    }
    return true;
}

bool upload_world(Connection *connection, const Buffer *image, bool replace, const char *ticket,
                  Stamp *stamp) {
    Buffer params = {0};
    bool going = true;
    for (size_t offset = 0; going && offset < image->length; offset += PIECE_BYTES) {
        size_t left = image->length - offset;
        params.length = 0;
        json_raw(&params, "{");
        json_put_integer(&params, "size", image->length);
        json_put_integer(&params, "offset", offset);
        json_put_bool(&params, "replace", replace);
        if (ticket) json_put_string(&params, "ticket", ticket);
        json_key(&params, "data");
        base64_append_quoted(&params, image->bytes + offset,
                             left < PIECE_BYTES ? left : PIECE_BYTES);
        json_raw(&params, "}");
        cJSON *result = connection_call(connection, "restore_world", json_text(&params));
        going = result != NULL;
        read_stamp(result, stamp);
        cJSON_Delete(result);
    }
    buffer_free(&params);
    return going;
}

cJSON *call_with_strings(Connection *connection, const char *method, ...) {
    Buffer params = {0};
    json_raw(&params, "{");
    va_list strings;
    va_start(strings, method);
    for (const char *name; (name = va_arg(strings, const char *));) {
        const char *value = va_arg(strings, const char *);
        if (value) json_put_string(&params, name, value);
    }
    va_end(strings);
    json_raw(&params, "}");
    cJSON *result = connection_call(connection, method, json_text(&params));
    buffer_free(&params);
    return result;
}

/* A refusal is passed over: the world may exist, or the token may be confined to it. If it matters,
 * the hello that follows fails too. */
static bool try_to_create(const Endpoint *endpoint, bool *created) {
    Endpoint lobby = *endpoint;
    lobby.world = NULL;
    lobby.repair = true;
    Connection *connection = connection_open(&lobby);
    if (connection == NULL) return false;
    Buffer params = {0};
    json_raw(&params, "{");
    json_put_string(&params, "id", endpoint->world);
    json_raw(&params, "}");
    cJSON *reply = connection_request(connection, "create_world", json_text(&params));
    *created = json_member(reply, "result") != NULL;
    cJSON_Delete(reply);
    buffer_free(&params);
    connection_close(connection);
    return true;
}

Connection *open_or_create_world(const Endpoint *endpoint, bool *created) {
    *created = false;
    if (endpoint->world && !try_to_create(endpoint, created)) return NULL;
    return connection_open(endpoint);
}

void remove_created_world(Connection *connection, const Endpoint *endpoint) {
    if (connection_fault(connection)) return;
    cJSON_Delete(call_with_strings(connection, "remove_world", "world", endpoint->world, NULL));
}
