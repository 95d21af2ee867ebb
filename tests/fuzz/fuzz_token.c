/* The input is tried as a token. Since no fuzzer finds a signature, it is then signed: as it is,
 * and as the claims of a token that is otherwise good. */
#include <assert.h>
#include <mbedtls/base64.h>
#include <mbedtls/md.h>

#include "protocol/schema.h"
#include "protocol/token/token.h"

static const Secret secret = {"fuzz", 4};

static void append_encoded(Buffer *out, const uint8_t *bytes, size_t length) {
    size_t room = 2 * length + 8, written = 0;
    char *text = buffer_room(out, room);
    mbedtls_base64_encode((unsigned char *)text, room, &written, bytes, length);
    for (size_t i = 0; i < written && text[i] != '='; i++, out->length++) {
        if (text[i] == '+') text[i] = '-';
        if (text[i] == '/') text[i] = '_';
    }
}

static bool verify(Buffer *token, Claims *claims) {
    RailError error;
    *buffer_room(token, 1) = '\0';
    return token_verify(&secret, token->bytes, 1000, claims, &error);
}

static void sign_and_verify(Buffer *token) {
    uint8_t digest[32];
    mbedtls_md_hmac(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), secret.bytes, secret.length,
                    (const uint8_t *)token->bytes, token->length, digest);
    buffer_append_text(token, ".");
    append_encoded(token, digest, sizeof digest);
    Claims claims;
    if (verify(token, &claims)) {
        assert(is_valid_id(claims.player) && claims.role != ROLE_GUEST && claims.expires > 1000);
        assert(claims.team[0] == '\0' || is_valid_id(claims.team));
    }
    token->length = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer token = {0};
    Claims claims;
    buffer_append(&token, data, size);
    verify(&token, &claims);
    sign_and_verify(&token);

    buffer_append_text(&token, "eyJhbGciOiJIUzI1NiJ9."); /* {"alg":"HS256"} */
    append_encoded(&token, data, size);
    sign_and_verify(&token);
    buffer_free(&token);
    return 0;
}
