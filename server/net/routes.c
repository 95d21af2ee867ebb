/* What each HTTP request gets. */
#include <mbedtls/base64.h>
#include <mbedtls/md.h>
#include <strings.h>

#include "server/assets.h"
#include "server/log.h"
#include "server/net/http.h"
#include "server/net/origin.h"

typedef struct {
    const char *path;
    const char *methods;
    void (*serve)(Connection *connection, const HttpHead *head);
    bool is_probe; /* answered even while the server is loading or full */
} HttpRoute;

/* Tokens and worlds */

static const char *bearer_token(const HttpHead *head) {
    const char *header = head->headers[HEADER_AUTHORIZATION];
    if (header == NULL || strncasecmp(header, "Bearer ", 7) != 0) return NULL;
    return header + 7 + strspn(header + 7, " ");
}

static bool read_token(const Gate *gate, const HttpHead *head, Greeting *greeting,
                       RailError *error) {
    const char *token = bearer_token(head);
    if (!gate->needs_token) return true;
    if (token == NULL) {
        /* A browser cannot put a header on a WebSocket, which says `hello` instead. */
        return greeting->streams || rail_fail(error, RAIL_UNAUTHORIZED, "",
                                              "this needs the header Authorization: Bearer TOKEN");
    }
    greeting->has_claims =
        token_verify(&gate->secret, token, seconds_since_1970(), &greeting->claims, error);
    return greeting->has_claims;
}

static bool read_world(const HttpHead *head, Greeting *greeting, RailError *error) {
    if (http_query_value(head->query, "world", greeting->world, sizeof greeting->world) ==
            QUERY_MALFORMED ||
        !is_valid_id(greeting->world)) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "world",
                         "?world= must be given once, as an id");
    }
    return !greeting->has_claims || claims_allow_world(&greeting->claims, greeting->world, error);
}

/* Responds with the refusal if there is one. */
static bool greet(Connection *connection, const HttpHead *head, Greeting *greeting) {
    RailError error;
    if (!read_token(connection->net->gate, head, greeting, &error)) {
        http_respond_error(connection, 401, "WWW-Authenticate: Bearer\r\n", &error);
    } else if (!read_world(head, greeting, &error)) {
        http_respond_error(connection, error.reason == RAIL_FORBIDDEN ? 403 : 400, NULL, &error);
    } else {
        return true;
    }
    return false;
}

/* Routes */

static void serve_health(Connection *connection, const HttpHead *head) {
    (void)head;
    if (relay_is_stuck(connection->net->relay, steady_now())) {
        http_respond_text(connection, 503, NULL, "a tick thread is stuck");
    } else {
        http_respond_text(connection, 200, NULL, "ok");
    }
}

static void serve_readiness(Connection *connection, const HttpHead *head) {
    (void)head;
    const Net *net = connection->net;
    if (net->draining || net->relay->stage != STAGE_RUNNING) {
        http_respond_text(connection, 503, NULL, net->draining ? "draining" : "loading");
    } else if (relay_lacks_storage(net->relay, steady_now())) {
        http_respond_text(connection, 503, NULL, "storage is failing");
    } else {
        http_respond_text(connection, 200, NULL, "ready");
    }
}

static void serve_metrics(Connection *connection, const HttpHead *head) {
    Greeting greeting = {.world = DEFAULT_WORLD};
    if (!greet(connection, head, &greeting)) return;
    if (greeting.claims.world[0] == '\0') {
        http_run_metrics(connection, &greeting);
    } else {
        http_respond_text(connection, 403, NULL, "a token for one world cannot read the metrics");
    }
}

static bool is_json(const char *type) {
    static const char json[] = "application/json";
    return type != NULL && strcspn(type, "; \t") == strlen(json) &&
           strncasecmp(type, json, strlen(json)) == 0;
}

static void serve_rpc(Connection *connection, const HttpHead *head) {
    Greeting greeting = {.world = DEFAULT_WORLD};
    if (!greet(connection, head, &greeting)) return;
    if (is_json(head->headers[HEADER_CONTENT_TYPE])) {
        http_run_rpc(connection, head, &greeting);
        return;
    }
    RailError error;
    rail_describe(&error, RAIL_INVALID_REQUEST, "", "Content-Type must be application/json");
    http_respond_error(connection, 415, NULL, &error);
}

static bool is_websocket_key(const char *key) {
    unsigned char nonce[16];
    size_t length = 0;
    return key != NULL && strlen(key) == 24 &&
           mbedtls_base64_decode(nonce, sizeof nonce, &length, (const unsigned char *)key, 24) ==
               0 &&
           length == sizeof nonce;
}

/* RFC 6455, section 4.2.2. */
static void accept_websocket(Connection *connection, const char *key) {
    unsigned char digest[20], proof[32];
    size_t length = 0;
    Buffer text = {0};
    buffer_printf(&text, "%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key);
    mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_SHA1), (const unsigned char *)text.bytes,
               text.length, digest);
    mbedtls_base64_encode(proof, sizeof proof, &length, digest, sizeof digest);
    text.length = 0;
    buffer_printf(&text,
                  "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
                  "Connection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n",
                  proof);
    connection_send(connection, text.bytes, text.length);
    buffer_free(&text);
}

static void serve_websocket(Connection *connection, const HttpHead *head) {
    const char *key = head->headers[HEADER_WEBSOCKET_KEY];
    Greeting greeting = {.world = DEFAULT_WORLD, .streams = true};
    if (!head->wants_upgrade || !http_lists(head->headers[HEADER_UPGRADE], "websocket") ||
        !http_lists(head->headers[HEADER_WEBSOCKET_VERSION], "13")) {
        http_respond_text(
            connection, 426,
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n",
            "/ws is for WebSocket, version 13");
    } else if (!is_websocket_key(key) || head->chunked || head->content_length > 0) {
        http_respond_text(connection, 400, NULL,
                          "a WebSocket needs a Sec-WebSocket-Key of 16 bytes, and no body");
    } else if (greet(connection, head, &greeting)) {
        accept_websocket(connection, key);
        websocket_start(connection, &greeting);
    }
}

/* The viewer */

static const Asset *asset_at(const char *path) {
    char name[256];
    if (strcmp(path, "/") == 0) path = "/viewer/index.html";
    return snprintf(name, sizeof name, "clients%s", path) < (int)sizeof name ? asset_find(name)
                                                                             : NULL;
}

static const char *content_type(const char *path) {
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".ico", "image/x-icon"},
        {".woff2", "font/woff2"},
    };
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; i < COUNT_OF(types) && extension != NULL; i++) {
        if (strcmp(extension, types[i][0]) == 0) return types[i][1];
    }
    return "application/octet-stream";
}

static void serve_asset(Connection *connection, const HttpHead *head) {
    static const char policy[] =
        "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
        "font-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'\r\n"
        "Referrer-Policy: no-referrer\r\n";
    const Asset *asset = asset_at(head->path);
    http_respond(
        connection,
        (HttpResponse){200, content_type(asset->path), policy, {asset->bytes, asset->length}});
}

/* Dispatch */

static const HttpRoute *find_route(const char *path) {
    static const HttpRoute routes[] = {
        {"/healthz", "GET, HEAD", serve_health, true},
        {"/readyz", "GET, HEAD", serve_readiness, true},
        {"/metrics", "GET, HEAD", serve_metrics, false},
        {"/rpc", "POST", serve_rpc, false},
        {"/ws", "GET", serve_websocket, false},
    };
    static const HttpRoute viewer = {"/", "GET, HEAD", serve_asset, false};
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (strcmp(routes[i].path, path) == 0) return &routes[i];
    }
    return asset_at(path) != NULL ? &viewer : NULL;
}

/* Why the request gets 403, or NULL. */
static const char *objection_to(const Connection *connection, const HttpHead *head) {
    const Net *net = connection->net;
    const char *host = head->headers[HEADER_HOST], *origin = head->headers[HEADER_ORIGIN];
    /* Any web page can point a name of its own at 127.0.0.1, and is then the server's own. */
    if (!net->gate->needs_token && host != NULL && !host_is_loopback(host)) {
        return "a server with no secret answers only to localhost; behind a proxy, start it with "
               "--secret-file, and name the public address with --allow-origin";
    }
    if (origin != NULL && !origin_is_welcome(origin, host, &net->options->allowed_origins)) {
        return "this page's Origin is not the Host that the server sees; start the server with "
               "--allow-origin and the page's address, such as --allow-origin https://game.example";
    }
    if (net->identity != NULL && connection->tls == NULL && strcmp(head->path, "/healthz") != 0) {
        return "this server needs TLS: use https:// or wss://";
    }
    return NULL;
}

static void serve_other_method(Connection *connection, const HttpHead *head,
                               const HttpRoute *route) {
    Buffer headers = {0};
    buffer_printf(&headers, "Allow: %s, OPTIONS\r\n", route->methods);
    if (strcmp(head->method, "OPTIONS") == 0) {
        buffer_printf(&headers,
                      "Access-Control-Allow-Methods: %s\r\nAccess-Control-Max-Age: 600\r\n"
                      "Access-Control-Allow-Headers: Authorization, Content-Type\r\n",
                      route->methods);
        http_respond(connection, (HttpResponse){.status = 204, .headers = headers.bytes});
    } else {
        http_respond_text(connection, 405, headers.bytes, "wrong method: see the Allow header");
    }
    buffer_free(&headers);
}

/* A browser shows nobody the body of a refused script or WebSocket. */
static void log_first_refused_page(Net *net, const char *origin, const char *objection) {
    if (origin == NULL || net->has_refused_a_page) return;
    net->has_refused_a_page = true;
    log_warn("refused a page at %.200s (later ones are not logged): %s", origin, objection);
}

void routes_serve(Connection *connection, const HttpHead *head) {
    static const char retry[] = "Retry-After: 1\r\n";
    const char *objection = objection_to(connection, head), *origin = head->headers[HEADER_ORIGIN];
    const HttpRoute *route = find_route(head->path);
    if (objection == NULL && origin != NULL) http_share_with(connection, origin);

    if (objection != NULL) {
        log_first_refused_page(connection->net, origin, objection);
        http_respond_text(connection, 403, NULL, objection);
    } else if (route == NULL) {
        http_respond_text(connection, 404, NULL, "not found");
    } else if (!http_lists(route->methods, head->method)) {
        serve_other_method(connection, head, route);
    } else if (!route->is_probe && connection->surplus) {
        http_respond_text(connection, 503, retry, "the limit on connections is reached");
    } else if (!route->is_probe && connection->net->relay->stage == STAGE_LOADING) {
        http_respond_text(connection, 503, retry, "the server is loading its worlds");
    } else {
        route->serve(connection, head);
    }
}
