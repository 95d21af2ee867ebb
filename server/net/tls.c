#include "server/net/tls.h"

#include <errno.h>
#include <mbedtls/base64.h>
#include <mbedtls/error.h>
#include <mbedtls/ssl.h>
#include <mbedtls/version.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>
#if MBEDTLS_VERSION_MAJOR >= 3
#include <psa/crypto.h>
#endif

#include "core/base/memory.h"

struct TlsIdentity {
    mbedtls_ssl_config config;
    mbedtls_x509_crt chain;
    mbedtls_pk_context key;
    size_t references;
};

struct Tls {
    mbedtls_ssl_context ssl;
    TlsIdentity *identity;
    Buffer input, *output;
    size_t input_used;
    bool established, ended, failed;
};

/* Forward secrecy and authenticated encryption only. */
static const int cipher_suites[] = {
#if MBEDTLS_VERSION_MAJOR >= 3 && defined(MBEDTLS_SSL_PROTO_TLS1_3)
    MBEDTLS_TLS1_3_AES_128_GCM_SHA256,
    MBEDTLS_TLS1_3_AES_256_GCM_SHA384,
    MBEDTLS_TLS1_3_CHACHA20_POLY1305_SHA256,
#endif
    MBEDTLS_TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,
    MBEDTLS_TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
    MBEDTLS_TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,
    MBEDTLS_TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,
    MBEDTLS_TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,
    MBEDTLS_TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,
    0,
};

static int fill_random(void *unused, unsigned char *bytes, size_t length) {
    (void)unused;
    return uv_random(NULL, NULL, bytes, length, 0, NULL);
}

/* All that differs between mbedtls 2.28 and 3.6. */
#if MBEDTLS_VERSION_MAJOR >= 3

#define WITH_RANDOM(...) __VA_ARGS__, fill_random, NULL

static bool start_library(void) {
    return psa_crypto_init() == PSA_SUCCESS;
}

static void set_versions(mbedtls_ssl_config *config) {
    mbedtls_ssl_conf_min_tls_version(config, MBEDTLS_SSL_VERSION_TLS1_2);
}

static const char *library_limit(int code, bool established) {
    bool unexpected = established && code == MBEDTLS_ERR_SSL_UNEXPECTED_MESSAGE;
    return unexpected ? " (mbedtls cannot follow a TLS 1.3 KeyUpdate)" : "";
}

#else

#define WITH_RANDOM(...) __VA_ARGS__

static bool start_library(void) {
    return true;
}

static void set_versions(mbedtls_ssl_config *config) {
    /* By default this version picks P-521, the slowest curve. */
    static const mbedtls_ecp_group_id curves[] = {
        MBEDTLS_ECP_DP_SECP256R1, MBEDTLS_ECP_DP_CURVE25519, MBEDTLS_ECP_DP_SECP384R1,
        MBEDTLS_ECP_DP_SECP521R1, MBEDTLS_ECP_DP_NONE};
    mbedtls_ssl_conf_curves(config, curves);
    mbedtls_ssl_conf_min_version(config, MBEDTLS_SSL_MAJOR_VERSION_3, MBEDTLS_SSL_MINOR_VERSION_3);
}

static const char *library_limit(int code, bool established) {
    bool unmatched = !established && code == MBEDTLS_ERR_SSL_NO_CIPHER_CHOSEN;
    return unmatched ? " (mbedtls 2.28 cannot serve a client that speaks only TLS 1.3)" : "";
}

#endif

static bool fail(RailError *error, int code, const char *problem, const char *path) {
    char cause[200];
    mbedtls_strerror(code, cause, sizeof cause);
    return rail_fail(error, RAIL_UNAVAILABLE, "", "%s%s: %s", problem, path, cause);
}

/* Identities */

static bool check_readable(const char *path, RailError *error) {
    return access(path, R_OK) == 0 ||
           rail_fail(error, RAIL_UNAVAILABLE, "", "cannot read %s: %s", path, strerror(errno));
}

/* The chain is only passed on, so extensions that mbedtls does not know, such as name constraints,
 * are for the client to judge. */
static int pass_extension(void *context, const mbedtls_x509_crt *certificate,
                          const mbedtls_x509_buf *oid, int critical, const unsigned char *start,
                          const unsigned char *end) {
    (void)context, (void)certificate, (void)oid, (void)critical, (void)start, (void)end;
    return 0;
}

static int add_der(mbedtls_x509_crt *chain, const void *der, size_t length) {
    return mbedtls_x509_crt_parse_der_with_ext_cb(chain, der, length, 1, pass_extension, NULL);
}

static int add_base64(mbedtls_x509_crt *chain, const char *start, const char *end) {
    size_t length = (size_t)(end - start);
    unsigned char *der = memory_new(length + 1, 1);
    int code = mbedtls_base64_decode(der, length, &length, (const unsigned char *)start, length);
    if (code == 0) code = add_der(chain, der, length);
    free(der);
    return code;
}

/* mbedtls reads PEM only without pass_extension. `file` ends with a NUL. */
static int parse_chain(mbedtls_x509_crt *chain, const Buffer *file) {
    static const char begin[] = "-----BEGIN CERTIFICATE-----";
    const char *start = strstr(file->bytes, begin);
    if (start == NULL) return add_der(chain, file->bytes, file->length);
    int code = 0;
    for (const char *end; start != NULL && code == 0; start = strstr(end, begin)) {
        end = strstr(start, "-----END CERTIFICATE-----");
        if (end == NULL) return MBEDTLS_ERR_X509_INVALID_FORMAT;
        code = add_base64(chain, start + strlen(begin), end);
    }
    return code;
}

static int read_chain(mbedtls_x509_crt *chain, const char *path) {
    enum { MAX_CHAIN_BYTES = 1 << 20 };
    FILE *stream = fopen(path, "rb");
    if (stream == NULL) return MBEDTLS_ERR_X509_FILE_IO_ERROR;
    Buffer file = {0};
    file.length = fread(buffer_room(&file, MAX_CHAIN_BYTES + 1), 1, MAX_CHAIN_BYTES, stream);
    file.bytes[file.length] = '\0';
    int code = feof(stream) ? parse_chain(chain, &file) : MBEDTLS_ERR_X509_FILE_IO_ERROR;
    fclose(stream);
    buffer_free(&file);
    return code;
}

static bool read_files(TlsIdentity *identity, const char *cert_path, const char *key_path,
                       RailError *error) {
    if (!check_readable(cert_path, error) || !check_readable(key_path, error)) return false;
    int code = read_chain(&identity->chain, cert_path);
    if (code != 0) return fail(error, code, "no PEM or DER certificate chain in ", cert_path);
    code = mbedtls_pk_parse_keyfile(WITH_RANDOM(&identity->key, key_path, NULL));
    if (code != 0) return fail(error, code, "no unencrypted RSA or ECDSA key in ", key_path);
    return mbedtls_pk_check_pair(WITH_RANDOM(&identity->chain.pk, &identity->key)) == 0 ||
           rail_fail(error, RAIL_UNAVAILABLE, "",
                     "%s is not the key of the first certificate in %s", key_path, cert_path);
}

static bool configure(TlsIdentity *identity, RailError *error) {
    mbedtls_ssl_config *config = &identity->config;
    int code = mbedtls_ssl_config_defaults(
        config, MBEDTLS_SSL_IS_SERVER, MBEDTLS_SSL_TRANSPORT_STREAM, MBEDTLS_SSL_PRESET_DEFAULT);
    if (code == 0) code = mbedtls_ssl_conf_own_cert(config, &identity->chain, &identity->key);
    mbedtls_ssl_conf_rng(config, fill_random, NULL);
    mbedtls_ssl_conf_ciphersuites(config, cipher_suites);
    set_versions(config);
    return code == 0 || fail(error, code, "cannot set up TLS", "");
}

TlsIdentity *tls_identity_load(const char *cert_path, const char *key_path, RailError *error) {
    if (!start_library()) {
        rail_describe(error, RAIL_UNAVAILABLE, "", "cannot start mbedtls");
        return NULL;
    }
    TlsIdentity *identity = memory_new(1, sizeof *identity);
    identity->references = 1;
    mbedtls_ssl_config_init(&identity->config);
    mbedtls_x509_crt_init(&identity->chain);
    mbedtls_pk_init(&identity->key);
    if (read_files(identity, cert_path, key_path, error) && configure(identity, error)) {
        return identity;
    }
    tls_identity_release(identity);
    return NULL;
}

void tls_identity_release(TlsIdentity *identity) {
    if (identity == NULL || --identity->references > 0) return;
    mbedtls_ssl_config_free(&identity->config);
    mbedtls_x509_crt_free(&identity->chain);
    mbedtls_pk_free(&identity->key);
    free(identity);
}

/* Connections */

static int give_output(void *context, const unsigned char *bytes, size_t length) {
    buffer_append(((Tls *)context)->output, bytes, length);
    return (int)length;
}

static int take_input(void *context, unsigned char *bytes, size_t wanted) {
    Tls *tls = context;
    size_t available = tls->input.length - tls->input_used;
    if (available == 0) {
        buffer_free(&tls->input);
        tls->input_used = 0;
        return MBEDTLS_ERR_SSL_WANT_READ;
    }
    size_t length = wanted < available ? wanted : available;
    memcpy(bytes, tls->input.bytes + tls->input_used, length);
    tls->input_used += length;
    return (int)length;
}

Tls *tls_create(TlsIdentity *identity, Buffer *sealed_output) {
    Tls *tls = memory_new(1, sizeof *tls);
    tls->identity = identity;
    identity->references++;
    tls->output = sealed_output;
    mbedtls_ssl_init(&tls->ssl);
    tls->failed = mbedtls_ssl_setup(&tls->ssl, &identity->config) != 0;
    mbedtls_ssl_set_bio(&tls->ssl, tls, give_output, take_input, NULL);
    return tls;
}

void tls_destroy(Tls *tls) {
    if (tls == NULL) return;
    mbedtls_ssl_free(&tls->ssl);
    tls_identity_release(tls->identity);
    buffer_free(&tls->input);
    free(tls);
}

bool tls_is_established(const Tls *tls) {
    return tls->established;
}

void tls_feed(Tls *tls, const char *bytes, size_t length) {
    buffer_append(&tls->input, bytes, length);
}

/* Returns the code that stopped it. */
static int decrypt(Tls *tls, Buffer *plain) {
    if (!tls->established) {
        int code = mbedtls_ssl_handshake(&tls->ssl);
        if (code != 0) return code;
        tls->established = true;
    }
    for (;;) {
        unsigned char record[MBEDTLS_SSL_IN_CONTENT_LEN];
        int length = mbedtls_ssl_read(&tls->ssl, record, sizeof record);
        if (length < 0) return length;
        buffer_append(plain, record, (size_t)length); /* a record may be empty */
    }
}

TlsStatus tls_open(Tls *tls, Buffer *plain, RailError *error) {
    if (tls->ended) return TLS_ENDED;
    int code = tls->failed ? MBEDTLS_ERR_SSL_INTERNAL_ERROR : decrypt(tls, plain);
    if (code == MBEDTLS_ERR_SSL_WANT_READ) return TLS_OPEN;
    tls->ended = code == MBEDTLS_ERR_SSL_PEER_CLOSE_NOTIFY;
    if (tls->ended) return TLS_ENDED;
    tls->failed = true;
    fail(error, code, "TLS failed", library_limit(code, tls->established));
    return TLS_FAILED;
}

void tls_seal(Tls *tls, const char *bytes, size_t length) {
    for (size_t sealed = 0; sealed < length && tls->established && !tls->failed;) {
        /* Each call takes one record's worth. */
        int taken =
            mbedtls_ssl_write(&tls->ssl, (const unsigned char *)bytes + sealed, length - sealed);
        tls->failed = taken <= 0;
        if (taken > 0) sealed += (size_t)taken;
    }
}

void tls_end(Tls *tls) {
    if (tls->established && !tls->failed) mbedtls_ssl_close_notify(&tls->ssl);
}
