#include <criterion/criterion.h>
#include <mbedtls/base64.h>
#include <mbedtls/md.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/gate.h"
#include "server/timing.h"

#define HS256 "{\"alg\":\"HS256\"}"
#define ADA "{\"sub\":\"ada\",\"role\":\"player\",\"exp\":200"
enum { NOW = 100 };

static const Secret secret = {"key", 3};
static Claims claims;
static RailError error;

static void append_encoded(Buffer *out, const void *bytes, size_t length) {
    unsigned char text[512];
    cr_assert_eq(mbedtls_base64_encode(text, sizeof text, &length, bytes, length), 0);
    for (const unsigned char *c = text; *c != '\0' && *c != '='; c++) {
        buffer_printf(out, "%c", *c == '+' ? '-' : *c == '/' ? '_' : *c);
    }
}

/* Signs any text at all, as a careless backend might. */
static bool accepts(const char *header, const char *payload) {
    Buffer token = {0};
    unsigned char digest[32];
    append_encoded(&token, header, strlen(header));
    buffer_append_text(&token, ".");
    append_encoded(&token, payload, strlen(payload));
    mbedtls_md_hmac(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), secret.bytes, secret.length,
                    (const unsigned char *)token.bytes, token.length, digest);
    buffer_append_text(&token, ".");
    append_encoded(&token, digest, sizeof digest);
    bool accepted = token_verify(&secret, token.bytes, NOW, &claims, &error);
    buffer_free(&token);
    return accepted;
}

Test(token, carries_its_claims_until_it_expires) {
    Claims made = {
        .player = "Zoë \"?>~", .team = "red", .world = "w", .role = ROLE_VIEWER, .expires = 200};
    Buffer token = {0};
    token_sign(&secret, &made, &token);
    cr_assert(token_verify(&secret, token.bytes, 199.9, &claims, &error), "%s", error.message);
    cr_assert_str_eq(claims.player, made.player);
    cr_assert(!strcmp(claims.team, "red") && !strcmp(claims.world, "w") &&
              claims.role == ROLE_VIEWER);
    cr_assert_not(token_verify(&secret, token.bytes, 200, &claims, &error));
    cr_assert_eq(error.reason, RAIL_UNAUTHORIZED);
    buffer_free(&token);
}

Test(token, fails_if_any_bit_changes_or_it_is_cut_short) {
    Buffer token = {0};
    token_sign(&secret, &(Claims){.player = "ada", .role = ROLE_PLAYER, .expires = 200}, &token);
    for (size_t at = 0; at < token.length; at++) {
        char kept = token.bytes[at];
        for (int bit = 0; bit <= 8; bit++) {
            token.bytes[at] = (char)(bit < 8 ? kept ^ 1 << bit : 0);
            cr_assert_not(token_verify(&secret, token.bytes, NOW, &claims, &error));
        }
        token.bytes[at] = kept;
    }
    cr_assert(token_verify(&secret, token.bytes, NOW, &claims, &error));
    buffer_free(&token);
}

Test(token, may_hold_anything_in_claims_that_mean_nothing_here) {
    cr_assert(
        accepts("{\"alg\":\"HS256\",\"kid\":\"\\u0000\"}",
                ADA ",\"name\":\"a\\u0000\\ud83d\",\"\\ud800\":1e999,\"\\ud801\":{\"a\":1,\"a\":2},"
                    "\"role\\u0000\":\"admin\"}"),
        "%s", error.message);
    cr_assert_eq(claims.role, ROLE_PLAYER);
}

Test(token, is_refused_even_when_signed_if_it_is_unclear) {
    cr_assert(accepts(HS256, ADA ",\"team\":null,\"nbf\":100,\"iss\":[]}"), "%s", error.message);
    const char *headers[] = {"{\"alg\":\"none\"}", "{\"alg\":\"HS512\"}", "{}", "[]",
                             "{\"alg\":\"HS256\",\"crit\":[\"x\"]}"};
    const char *payloads[] = {
        ADA ",\"nbf\":101}",
        ADA ",\"role\":\"admin\"}",
        ADA ",\"world\":\"\"}",
        ADA ",\"world\":1}",
        ADA ",\"team\":\"a\\u0000b\"}",
        ADA ",\"team\":\"a\\nb\"}",
        ADA ",\"team\":\"a\\ud83d\"}",
        "{\"sub\":\"ada\",\"role\":\"player\",\"exp\":1e999}",
        ADA "} junk",
        "{\"sub\":\"ada\",\"role\":\"player\"}",
        "{\"sub\":\"ada\",\"role\":\"player\",\"exp\":\"200\"}",
        "{\"sub\":\"ada\",\"role\":\"guest\",\"exp\":200}",
        "{\"role\":\"admin\",\"exp\":200}",
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        cr_expect(!accepts(headers[i], ADA "}"), "%s", headers[i]);
    for (size_t i = 0; i < COUNT_OF(payloads); i++)
        cr_expect(!accepts(HS256, payloads[i]), "%s", payloads[i]);
}

/* The length of the secret in a file with that content, or -1 if it is refused. */
static int secret_length(const void *content, size_t length) {
    char path[] = "/tmp/switchback-secret-XXXXXX";
    int file = mkstemp(path);
    cr_assert(write(file, content, length) == (ssize_t)length && close(file) == 0);
    Secret read;
    bool good = secret_read(&read, path, &error);
    unlink(path);
    cr_assert(good || strstr(error.message, path));
    return good ? (int)read.length : -1;
}

Test(secret, is_every_byte_but_a_final_newline) {
    static const char zeros[MAX_SECRET_BYTES + 1];
    cr_expect_eq(secret_length(" key \n\n", 7), 6);
    cr_expect_eq(secret_length("key\r\n", 5), 3);
    cr_expect_eq(secret_length("\n", 1), -1);
    cr_expect_eq(secret_length(zeros, MAX_SECRET_BYTES), MAX_SECRET_BYTES);
    cr_expect_eq(secret_length(zeros, MAX_SECRET_BYTES + 1), -1);
}

static void open_to_the_world(Gate *gate, const char *folder) {
    cr_assert(gate_init(gate, &(Options){0}, false, &error) && gate->needs_token);
    cr_assert(gate_settle_secret(gate, folder, &error), "%s", error.message);
}

Test(gate, makes_a_private_secret_off_loopback_and_keeps_it_with_the_data) {
    char folder[] = "/tmp/switchback-gate-XXXXXX", path[64];
    snprintf(path, sizeof path, "%s/secret", mkdtemp(folder));
    Gate first, second, in_memory;
    open_to_the_world(&first, folder);
    open_to_the_world(&second, folder);
    open_to_the_world(&in_memory, NULL);
    struct stat file;
    cr_assert(stat(path, &file) == 0 && (file.st_mode & 0777) == 0600);
    cr_assert(unlink(path) == 0 && rmdir(folder) == 0);

    Buffer token = {0};
    double now = seconds_since_1970();
    gate_first_token(&first, &token);
    cr_assert(token_verify(&second.secret, token.bytes, now, &claims, &error) &&
              claims.role == ROLE_ADMIN);
    cr_assert_not(token_verify(&second.secret, token.bytes, now + 3700, &claims, &error));
    cr_assert_not(token_verify(&in_memory.secret, token.bytes, now, &claims, &error));
    buffer_free(&token);
}

Test(gate, lets_every_web_page_in_only_where_tokens_are_needed) {
    Options options = {.allowed_origins = {(char *[]){"*"}, 1, 1}};
    Gate gate;
    cr_assert_not(gate_init(&gate, &options, true, &error));
    cr_assert(gate_init(&gate, &options, false, &error));
}
