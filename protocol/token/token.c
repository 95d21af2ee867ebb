#include "protocol/token/token.h"

#include <assert.h>
#include <math.h>
#include <mbedtls/base64.h>
#include <mbedtls/constant_time.h>
#include <mbedtls/md.h>

#include "protocol/json/write.h"
#include "protocol/method.h"

enum { DIGEST_BYTES = 32, MAX_CLAIM_DEPTH = 200 };

#define refuse(error, ...) rail_fail(error, RAIL_UNAUTHORIZED, "token", __VA_ARGS__)

bool token_role_named(const char *name, Role *role) {
    for (Role each = ROLE_VIEWER; each <= ROLE_ADMIN; each++) {
        if (strcmp(name, role_name(each)) != 0) continue;
        *role = each;
        return true;
    }
    return false;
}

bool claims_allow_world(const Claims *claims, const char *world, RailError *error) {
    return claims->world[0] == '\0' || strcmp(claims->world, world) == 0 ||
           rail_fail(error, RAIL_FORBIDDEN, "world", "this token is for the world \"%s\" alone",
                     claims->world);
}

/* Signing */

static void append_base64url(Buffer *out, const void *bytes, size_t length) {
    size_t room = length / 3 * 4 + 5, written = 0;
    char *text = buffer_room(out, room);
    mbedtls_base64_encode((unsigned char *)text, room, &written, bytes, length);
    while (written > 0 && text[written - 1] == '=') written--;
    for (size_t i = 0; i < written; i++) {
        if (text[i] == '+') text[i] = '-';
        if (text[i] == '/') text[i] = '_';
    }
    text[written] = '\0';
    out->length += written;
}

static void digest_of(const Secret *secret, const char *text, size_t length,
                      unsigned char digest[DIGEST_BYTES]) {
    int failed = mbedtls_md_hmac(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), secret->bytes,
                                 secret->length, (const unsigned char *)text, length, digest);
    assert(!failed);
}

static void write_claims(Buffer *json, const Claims *claims) {
    json_raw(json, "{");
    json_put_string(json, "sub", claims->player);
    json_put_string(json, "role", role_name(claims->role));
    json_put_fixed(json, "exp", claims->expires, 0);
    if (claims->team[0] != '\0') json_put_string(json, "team", claims->team);
    if (claims->world[0] != '\0') json_put_string(json, "world", claims->world);
    method_list_write(json, &claims->methods);
    json_raw(json, "}");
}

void token_sign(const Secret *secret, const Claims *claims, Buffer *token) {
    static const char header[] = "{\"alg\":\"HS256\",\"typ\":\"JWT\"}";
    size_t start = token->length;
    Buffer payload = {0};
    write_claims(&payload, claims);
    append_base64url(token, header, strlen(header));
    buffer_append_text(token, ".");
    append_base64url(token, payload.bytes, payload.length);
    buffer_free(&payload);

    unsigned char digest[DIGEST_BYTES];
    digest_of(secret, token->bytes + start, token->length - start, digest);
    buffer_append_text(token, ".");
    append_base64url(token, digest, sizeof digest);
}

/* Verifying */

/* Compares the encoded forms, so that a token has one spelling. */
static bool is_signed(const Secret *secret, const char *token, const char *last_dot) {
    unsigned char digest[DIGEST_BYTES];
    digest_of(secret, token, (size_t)(last_dot - token), digest);
    Buffer expected = {0};
    append_base64url(&expected, digest, sizeof digest);
    bool same = strlen(last_dot + 1) == expected.length &&
                mbedtls_ct_memcmp(last_dot + 1, expected.bytes, expected.length) == 0;
    buffer_free(&expected);
    return same;
}

/* A lenient parse turns what a C string cannot hold into this, which no claim that matters has. */
#define STAND_IN '\x01'

/* Two readers could take different values of a repeated claim. Keys that the parse has changed are
 * dropped first, since they may only seem to be the same. */
static bool is_unambiguous(cJSON *part) {
    for (cJSON *claim = part->child, *next; claim != NULL; claim = next) {
        next = claim->next;
        if (strchr(claim->string, STAND_IN)) cJSON_Delete(cJSON_DetachItemViaPointer(part, claim));
    }
    return json_repeated_member(part) == NULL;
}

/* NULL unless the text from `start` to `end` encodes a JSON object. */
static cJSON *decode_part(const char *start, const char *end) {
    unsigned char padded[MAX_TOKEN_BYTES + 4], json[MAX_TOKEN_BYTES];
    size_t length = 0, json_length = 0;
    for (const char *c = start; c < end; c++) {
        padded[length++] = *c == '-' ? '+' : *c == '_' ? '/' : (unsigned char)*c;
    }
    while (length % 4 != 0) padded[length++] = '=';
    if (mbedtls_base64_decode(json, sizeof json, &json_length, padded, length) != 0) {
        return NULL;
    }
    JsonFault fault;
    /* Claims that mean nothing here may hold any JSON at all. */
    JsonRules rules = {MAX_CLAIM_DEPTH, JSON_MAX_VALUES, .lenient = true};
    cJSON *part = json_parse((const char *)json, json_length, rules, &fault);
    if (cJSON_IsObject(part) && is_unambiguous(part)) return part;
    cJSON_Delete(part);
    return NULL;
}

static const cJSON *member(const cJSON *object, const char *name) {
    const cJSON *value = json_member(object, name);
    return cJSON_IsNull(value) ? NULL : value;
}

static bool check_header(const cJSON *header, RailError *error) {
    const char *algorithm = cJSON_GetStringValue(member(header, "alg"));
    if (algorithm == NULL || strcmp(algorithm, "HS256") != 0) {
        return refuse(error, "the token's algorithm must be HS256");
    }
    if (member(header, "crit") != NULL) {
        return refuse(error, "the token has a \"crit\" header, which this server does not support");
    }
    return true;
}

/* Leaves `name` empty if the claim is absent. */
static bool read_name(const cJSON *payload, const char *claim, char *name, RailError *error) {
    const cJSON *value = member(payload, claim);
    if (value == NULL) return true;
    if (!cJSON_IsString(value) || !is_valid_id(value->valuestring)) {
        return refuse(error,
                      "the token's \"%s\" must be a string of 1 to %d bytes with no control "
                      "characters",
                      claim, MAX_ID_BYTES);
    }
    memcpy(name, value->valuestring, strlen(value->valuestring) + 1);
    return true;
}

static bool read_lifetime(const cJSON *payload, double now, Claims *claims, RailError *error) {
    const cJSON *expires = member(payload, "exp"), *not_before = member(payload, "nbf");
    if (!cJSON_IsNumber(expires) || isinf(expires->valuedouble)) {
        return refuse(error, "the token needs \"exp\", a number of seconds since 1970");
    }
    claims->expires = expires->valuedouble;
    if (now >= claims->expires) return refuse(error, "the token has expired");
    if (not_before != NULL && (!cJSON_IsNumber(not_before) || now < not_before->valuedouble)) {
        return refuse(error, "the token is not valid yet: see its \"nbf\"");
    }
    return true;
}

/* A name that is no method of this version allows nothing. */
static bool read_methods(const cJSON *payload, MethodList *list, RailError *error) {
    const cJSON *names = member(payload, "methods");
    if (names == NULL) return true;
    list->claimed = true;
    bool valid = cJSON_IsArray(names);
    for (const cJSON *name = names->child; valid && name; name = name->next) {
        valid = cJSON_IsString(name);
        if (valid) method_list_add(list, name->valuestring);
    }
    return valid || refuse(error, "the token's \"methods\" must be a list of names");
}

static bool read_claims(const cJSON *payload, double now, Claims *claims, RailError *error) {
    if (!read_lifetime(payload, now, claims, error) ||
        !read_name(payload, "sub", claims->player, error) ||
        !read_name(payload, "team", claims->team, error) ||
        !read_name(payload, "world", claims->world, error) ||
        !read_methods(payload, &claims->methods, error)) {
        return false;
    }
    if (claims->player[0] == '\0') return refuse(error, "the token needs \"sub\", the player");
    const char *role = cJSON_GetStringValue(member(payload, "role"));
    if (role == NULL || !token_role_named(role, &claims->role)) {
        return refuse(error, "the token's \"role\" must be viewer, player or admin");
    }
    return true;
}

bool token_verify(const Secret *secret, const char *token, double now, Claims *claims,
                  RailError *error) {
    if (strlen(token) > MAX_TOKEN_BYTES) {
        return refuse(error, "the token is longer than %d bytes", MAX_TOKEN_BYTES);
    }
    const char *first_dot = strchr(token, '.'), *last_dot = strrchr(token, '.');
    /* The signature comes first, so that no parser sees bytes that a stranger chose. */
    if (first_dot == last_dot || !is_signed(secret, token, last_dot)) {
        return refuse(error, "the token is not a JWT signed with this server's secret by HS256");
    }
    cJSON *header = decode_part(token, first_dot), *payload = decode_part(first_dot + 1, last_dot);
    Claims read = {0};
    bool valid =
        header != NULL && payload != NULL
            ? check_header(header, error) && read_claims(payload, now, &read, error)
            : refuse(error,
                     "the token's header and claims must be JSON objects with no repeated key");
    cJSON_Delete(header);
    cJSON_Delete(payload);
    if (valid) *claims = read;
    return valid;
}
