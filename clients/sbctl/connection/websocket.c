#include "clients/sbctl/connection/websocket.h"

#include <mbedtls/base64.h>
#include <mbedtls/md.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <wslay/wslay.h>

#include "core/base/memory.h"

enum { MAX_HEAD_BYTES = 16384, NONCE_BYTES = 16, SHA1_BYTES = 20, KEY_SIZE = 32 };

struct WebSocket {
    wslay_event_context_ptr frames;
    Stream *stream;
    size_t input_used;
    Buffer *lines; /* during websocket_unframe */
};

static ssize_t give_input(wslay_event_context_ptr frames, uint8_t *bytes, size_t length, int flags,
                          void *context) {
    (void)flags;
    WebSocket *websocket = context;
    const Buffer *input = &websocket->stream->input;
    size_t left = input->length - websocket->input_used;
    if (left == 0) {
        wslay_event_set_error(frames, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    if (length > left) length = left;
    memcpy(bytes, input->bytes + websocket->input_used, length);
    websocket->input_used += length;
    return (ssize_t)length;
}

static ssize_t take_output(wslay_event_context_ptr frames, const uint8_t *bytes, size_t length,
                           int flags, void *context) {
    (void)frames, (void)flags;
    buffer_append(&((WebSocket *)context)->stream->output, bytes, length);
    return (ssize_t)length;
}

static int make_mask(wslay_event_context_ptr frames, uint8_t *bytes, size_t length, void *context) {
    (void)frames, (void)context;
    return getentropy(bytes, length);
}

static void take_message(wslay_event_context_ptr frames,
                         const struct wslay_event_on_msg_recv_arg *message, void *context) {
    (void)frames;
    WebSocket *websocket = context;
    if (message->opcode == WSLAY_CONNECTION_CLOSE) {
        stream_fail(websocket->stream, "the server closed the connection");
    } else if (!wslay_is_ctrl_frame(message->opcode)) {
        buffer_append(websocket->lines, message->msg, message->msg_length);
        buffer_append_text(websocket->lines, "\n");
    }
}

static void encode_key(char *key, const unsigned char *bytes, size_t length) {
    size_t written;
    mbedtls_base64_encode((unsigned char *)key, KEY_SIZE, &written, bytes, length);
}

/* RFC 6455, section 4.2.2. */
static bool accepts_key(const char *head, const char *key) {
    char joined[128], wanted[KEY_SIZE];
    unsigned char digest[SHA1_BYTES];
    int length = snprintf(joined, sizeof joined, "%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key);
    mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_SHA1), (unsigned char *)joined, (size_t)length,
               digest);
    encode_key(wanted, digest, sizeof digest);
    const char *header = strcasestr(head, "\r\nSec-WebSocket-Accept:");
    return header && strstr(header, wanted);
}

/* The length of the answer's head, which then ends in a NUL; or 0. */
static size_t read_head(Stream *stream) {
    double deadline = monotonic_seconds() + HANDSHAKE_SECONDS;
    while (stream->input.length < MAX_HEAD_BYTES && stream_exchange(stream, deadline)) {
        char *end = memmem(stream->input.bytes, stream->input.length, "\r\n\r\n", 4);
        if (end == NULL) continue;
        *end = '\0';
        return (size_t)(end + 4 - stream->input.bytes);
    }
    stream_fail(stream, "the WebSocket handshake got no answer");
    return 0;
}

/* The server explains a refusal in a line of plain text, which comes with the head. */
static void fail_refused(Stream *stream, size_t head_length) {
    *buffer_room(&stream->input, 1) = '\0';
    const char *head = stream->input.bytes;
    const char *cause = strcasestr(head, "\r\nContent-Type: text/plain") ? head + head_length : "";
    stream_fail(stream, "the WebSocket handshake was refused: %.*s%s%.*s", (int)strcspn(head, "\r"),
                head, *cause ? ": " : "", (int)strcspn(cause, "\r\n"), cause);
}

static size_t shake_hands(Stream *stream, const Address *address) {
    unsigned char nonce[NONCE_BYTES];
    char key[KEY_SIZE];
    if (getentropy(nonce, sizeof nonce) != 0) {
        stream_fail(stream, "the system gives no random numbers");
        return 0;
    }
    encode_key(key, nonce, sizeof nonce);
    buffer_printf(&stream->output,
                  "GET %s HTTP/1.1\r\nHost: %s\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                  "Sec-WebSocket-Key: %s\r\nSec-WebSocket-Version: 13\r\n\r\n",
                  address->path, address->authority, key);
    size_t length = read_head(stream);
    const char *head = stream->input.bytes;
    if (length == 0) return 0;
    if (strncmp(head, "HTTP/1.1 101", 12) == 0 && accepts_key(head, key)) return length;
    fail_refused(stream, length);
    return 0;
}

WebSocket *websocket_open(Stream *stream, const Address *address) {
    static const struct wslay_event_callbacks callbacks = {.recv_callback = give_input,
                                                           .send_callback = take_output,
                                                           .genmask_callback = make_mask,
                                                           .on_msg_recv_callback = take_message};
    size_t head_length = shake_hands(stream, address);
    if (head_length == 0) return NULL;
    WebSocket *websocket = memory_new(1, sizeof *websocket);
    *websocket = (WebSocket){.stream = stream, .input_used = head_length};
    if (wslay_event_context_client_init(&websocket->frames, &callbacks, websocket) != 0) abort();
    return websocket;
}

static void send_frames(WebSocket *websocket) {
    while (wslay_event_want_write(websocket->frames)) {
        if (wslay_event_send(websocket->frames) == 0) continue;
        stream_fail(websocket->stream, "cannot frame a WebSocket message");
        return;
    }
}

void websocket_close(WebSocket *websocket) {
    if (websocket == NULL) return;
    wslay_event_queue_close(websocket->frames, WSLAY_CODE_NORMAL_CLOSURE, NULL, 0);
    send_frames(websocket);
    stream_exchange(websocket->stream, 0);
    wslay_event_context_free(websocket->frames);
    free(websocket);
}

void websocket_send(WebSocket *websocket, const char *message, size_t length) {
    struct wslay_event_msg frame = {WSLAY_TEXT_FRAME, (const uint8_t *)message, length};
    if (wslay_event_queue_msg(websocket->frames, &frame) == 0) send_frames(websocket);
}

void websocket_unframe(WebSocket *websocket, Buffer *lines) {
    websocket->lines = lines;
    if (wslay_event_recv(websocket->frames) != 0 || !wslay_event_want_read(websocket->frames)) {
        stream_fail(websocket->stream, "the server sent a malformed WebSocket frame");
    }
    websocket->input_used = websocket->stream->input.length = 0;
    send_frames(websocket); /* pongs */
}
