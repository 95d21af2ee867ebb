/* JSON-RPC 2.0: a message in, replies out. A parsed message is immutable, so one thread may parse
 * it and another run and free it. A host serves each request of a message like this:
 *
 *     if (!request_admit(request, caller, &failure))  reply_failure(out, request, &failure);
 *     else if (request->method->run == NULL)         the host's own code, chosen by name
 *     else                                           service_run, then reply_outcome
 *
 * A batch's replies go between "[" and "]", with json_item before each one that is `answered`. A
 * batch of notifications alone gets nothing. */
#pragma once

#include "core/base/buffer.h"
#include "core/base/error.h"
#include "protocol/method.h"

enum { PROTOCOL_VERSION = 1, MAX_REQUEST_BYTES = 16 << 20, MAX_COMMANDS = 100000 };

typedef struct Message Message;

typedef struct {
    const Message *message;
    const cJSON *json;
    const Method *method; /* NULL if it names none that is known */
    Arg params;           /* read them with arg_number and the like, once admitted */
    JsonSlice id;         /* as it was written, or "null" */
    bool answered;        /* false for a notification */
    bool valid;
} Request;

struct Message {
    JsonSlice text;
    cJSON *json;
    JsonFault fault;
    size_t cost; /* roughly the bytes that it holds, for bounding a queue */
    bool batch;
    uint32_t count; /* at least 1: what cannot be read becomes one request that is refused */
    Request requests[];
};

/* Any thread. Copies the bytes, and checks every request against the method table. Never NULL. */
Message *message_parse(const char *bytes, size_t length);
/* No message of that many bytes has a greater `cost`. */
size_t message_most_cost(size_t length);
void message_free(Message *message);

typedef struct {
    RailError error;
    int32_t index; /* of the command at fault in a transaction, else -1 */
} Failure;

/* Any thread. Whether the request is well formed and the caller's role allows it. A guest is told
 * only that it needs a token, unless it says `hello`. */
bool request_admit(const Request *request, const Caller *caller, Failure *failure);

/* The same for one command of a transaction. */
bool caller_may_edit(const Caller *caller, const Method *method, bool dry_run, RailError *error);

/* Whether an admitted request would edit the world if it succeeded. A dry run would not. */
bool request_edits(const Request *request);

/* The command of a transaction that the error's path leads into, or -1. */
int32_t command_index(const RailError *error);

/* Each appends one reply, with no newline, or nothing for a notification. A NULL request stands
 * for a message that was never read, and gets the id null. `result` is a JSON object. */
void reply_result(Buffer *out, const Request *request, const char *result, size_t length);
void reply_error(Buffer *out, const Request *request, const RailError *error);
void reply_failure(Buffer *out, const Request *request, const Failure *failure);

/* The start of a reply to a request that is `answered`. Its result follows, and then "}". */
void reply_open_result(Buffer *out, const Request *request);

/* As in `data.reason`; "ok" for RAIL_OK. */
const char *reason_name(RailReason reason);
int reason_code(RailReason reason);
