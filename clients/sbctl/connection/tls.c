#include "clients/sbctl/connection/tls.h"

#include <arpa/inet.h>
#include <errno.h>
#include <mbedtls/ctr_drbg.h>
#include <mbedtls/entropy.h>
#include <mbedtls/error.h>
#include <mbedtls/net_sockets.h>
#include <mbedtls/ssl.h>
#include <mbedtls/version.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/array.h"
#include "core/base/memory.h"

struct Tls {
    mbedtls_entropy_context entropy;
    mbedtls_ctr_drbg_context random;
    mbedtls_x509_crt authorities;
    mbedtls_ssl_config config;
    mbedtls_ssl_context session;
    unsigned char ip[16]; /* the host, if it is an address */
    size_t ip_length;
    char ip_text[INET6_ADDRSTRLEN];
    size_t write_in_progress; /* mbedtls wants an unfinished write repeated at the same length */
};

static bool fail_with(Stream *stream, const char *doing, int code) {
    char cause[256];
    mbedtls_strerror(code, cause, sizeof cause);
    stream_fail(stream, "%s: %s", doing, cause);
    return false;
}

static int send_bytes(void *context, const unsigned char *bytes, size_t length) {
    ssize_t sent = send(((Stream *)context)->socket, bytes, length, MSG_NOSIGNAL);
    if (sent >= 0) return (int)sent;
    return errno == EAGAIN ? MBEDTLS_ERR_SSL_WANT_WRITE : MBEDTLS_ERR_NET_SEND_FAILED;
}

static int receive_bytes(void *context, unsigned char *bytes, size_t length) {
    ssize_t got = recv(((Stream *)context)->socket, bytes, length, 0);
    if (got >= 0) return (int)got;
    return errno == EAGAIN ? MBEDTLS_ERR_SSL_WANT_READ : MBEDTLS_ERR_NET_RECV_FAILED;
}

/* mbedtls 2.28 compares a host with the names in a certificate, but not with its addresses. */
static bool lists_address(const Tls *tls, mbedtls_x509_crt *certificate) {
    const int tag = MBEDTLS_ASN1_CONTEXT_SPECIFIC | MBEDTLS_X509_SAN_IP_ADDRESS;
    for (mbedtls_x509_sequence *name = &certificate->subject_alt_names; name; name = name->next) {
        if (name->buf.tag == tag && name->buf.len == tls->ip_length &&
            memcmp(name->buf.p, tls->ip, tls->ip_length) == 0) {
            return true;
        }
    }
    uint32_t faults = 0;
    mbedtls_x509_crt_verify(certificate, NULL, NULL, tls->ip_text, &faults, NULL, NULL);
    return (faults & MBEDTLS_X509_BADCERT_CN_MISMATCH) == 0;
}

/* mbedtls sends whatever host it checks as the server name, where RFC 6066 forbids an address. So
 * it is told of no address, and the check is made here. */
static int check_address(void *context, mbedtls_x509_crt *certificate, int depth,
                         uint32_t *faults) {
    const Tls *tls = context;
    if (depth == 0 && tls->ip_length > 0 && !lists_address(tls, certificate)) {
        *faults |= MBEDTLS_X509_BADCERT_CN_MISMATCH;
    }
    return 0;
}

/* What mbedtls says of a certificate with a critical extension that it does not know. */
#define UNKNOWN_EXTENSION (MBEDTLS_ERR_X509_INVALID_EXTENSIONS + MBEDTLS_ERR_ASN1_UNEXPECTED_TAG)
#define CANNOT_VERIFY \
    "has a critical extension, such as name constraints, that mbedtls cannot verify"

static void load_authority_file(Stream *stream, const char *path) {
    int code = mbedtls_x509_crt_parse_file(&stream->tls->authorities, path);
    if (code == UNKNOWN_EXTENSION) {
        stream_fail(stream, "the certificate in %s " CANNOT_VERIFY, path);
    } else if (code < 0) {
        stream_fail(stream, "%s holds no certificate in PEM or DER", path);
    }
}

static bool load_authorities(Stream *stream, const char *ca_file) {
    static const char *const bundles[] = {"/etc/ssl/certs/ca-certificates.crt",
                                          "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"};
    for (size_t i = 0; i < COUNT_OF(bundles) && ca_file == NULL; i++) {
        if (access(bundles[i], R_OK) == 0) ca_file = bundles[i];
    }
    if (ca_file == NULL) {
        stream_fail(stream, "this system lists no certificate authorities; pass --ca-file");
    } else if (access(ca_file, R_OK) != 0) {
        stream_fail(stream, "cannot read %s: %s", ca_file, strerror(errno));
    } else {
        load_authority_file(stream, ca_file);
    }
    return stream->fault[0] == '\0';
}

static int configure(Tls *tls, const char *host) {
    int code = mbedtls_ctr_drbg_seed(&tls->random, mbedtls_entropy_func, &tls->entropy, NULL, 0);
    if (code != 0) return code;
    code = mbedtls_ssl_config_defaults(&tls->config, MBEDTLS_SSL_IS_CLIENT,
                                       MBEDTLS_SSL_TRANSPORT_STREAM, MBEDTLS_SSL_PRESET_DEFAULT);
    if (code != 0) return code;
#if MBEDTLS_VERSION_MAJOR < 3
    mbedtls_ssl_conf_min_version(&tls->config, MBEDTLS_SSL_MAJOR_VERSION_3,
                                 MBEDTLS_SSL_MINOR_VERSION_3);
#else
    if (psa_crypto_init() != PSA_SUCCESS) return MBEDTLS_ERR_SSL_INTERNAL_ERROR;
#endif
    mbedtls_ssl_conf_rng(&tls->config, mbedtls_ctr_drbg_random, &tls->random);
    mbedtls_ssl_conf_authmode(&tls->config, MBEDTLS_SSL_VERIFY_REQUIRED);
    mbedtls_ssl_conf_ca_chain(&tls->config, &tls->authorities, NULL);
    mbedtls_ssl_conf_verify(&tls->config, check_address, tls);
    code = mbedtls_ssl_setup(&tls->session, &tls->config);
    return code != 0 ? code
                     : mbedtls_ssl_set_hostname(&tls->session, tls->ip_length > 0 ? NULL : host);
}

bool tls_begin(Stream *stream, const char *host, const char *ca_file) {
    Tls *tls = stream->tls = memory_new(1, sizeof *tls);
    mbedtls_entropy_init(&tls->entropy);
    mbedtls_ctr_drbg_init(&tls->random);
    mbedtls_x509_crt_init(&tls->authorities);
    mbedtls_ssl_config_init(&tls->config);
    mbedtls_ssl_init(&tls->session);
    if (inet_pton(AF_INET, host, tls->ip) == 1) tls->ip_length = 4;
    if (inet_pton(AF_INET6, host, tls->ip) == 1) tls->ip_length = 16;
    if (tls->ip_length > 0) snprintf(tls->ip_text, sizeof tls->ip_text, "%s", host);
    if (!load_authorities(stream, ca_file)) return false;
    int code = configure(tls, host);
    if (code != 0) return fail_with(stream, "cannot set up TLS", code);
    mbedtls_ssl_set_bio(&tls->session, stream, send_bytes, receive_bytes, NULL);
    return true;
}

static void explain_refused_certificate(Stream *stream) {
    uint32_t faults = mbedtls_ssl_get_verify_result(&stream->tls->session);
    char cause[512] = "";
    mbedtls_x509_crt_verify_info(cause, sizeof cause, "", faults);
    stream_fail(stream, "the server's certificate is refused: %.*s%s", (int)strcspn(cause, "\n"),
                cause, faults & MBEDTLS_X509_BADCERT_NOT_TRUSTED ? " (see --ca-file)" : "");
}

static const char *handshake_problem(const Tls *tls, int code) {
    if (code == MBEDTLS_ERR_SSL_INVALID_RECORD || code == MBEDTLS_ERR_SSL_CONN_EOF ||
        code == MBEDTLS_ERR_NET_RECV_FAILED) {
        return "the TLS handshake failed (does the server use TLS?)";
    }
    bool alerted = code == MBEDTLS_ERR_SSL_FATAL_ALERT_MESSAGE;
#if MBEDTLS_VERSION_MAJOR < 3
    if (alerted && tls->session.in_msg[1] == MBEDTLS_SSL_ALERT_MSG_PROTOCOL_VERSION) {
        return "the server refuses TLS 1.2, and mbedtls 2.28 cannot speak TLS 1.3 (build with 3.6)";
    }
#else
    (void)tls;
#endif
    return alerted ? "the server refused the TLS handshake" : "the TLS handshake failed";
}

short tls_shake_hands(Stream *stream) {
    int code = mbedtls_ssl_handshake(&stream->tls->session);
    if (code == MBEDTLS_ERR_SSL_WANT_READ) return POLLIN;
    if (code == MBEDTLS_ERR_SSL_WANT_WRITE) return POLLOUT;
    if (code == MBEDTLS_ERR_X509_CERT_VERIFY_FAILED) {
        explain_refused_certificate(stream);
    } else if (code == UNKNOWN_EXTENSION) {
        stream_fail(stream, "a certificate in the server's chain " CANNOT_VERIFY);
    } else if (code != 0) {
        fail_with(stream, handshake_problem(stream->tls, code), code);
    }
    return 0;
}

static bool must_wait(int code) {
    return code == MBEDTLS_ERR_SSL_WANT_READ || code == MBEDTLS_ERR_SSL_WANT_WRITE;
}

size_t tls_read(Stream *stream, char *bytes, size_t length) {
    int code = mbedtls_ssl_read(&stream->tls->session, (unsigned char *)bytes, length);
#ifdef MBEDTLS_ERR_SSL_RECEIVED_NEW_SESSION_TICKET
    if (code == MBEDTLS_ERR_SSL_RECEIVED_NEW_SESSION_TICKET) return 0;
#endif
    if (code == 0 || code == MBEDTLS_ERR_SSL_PEER_CLOSE_NOTIFY) {
        stream_fail(stream, "the server closed the connection");
    } else if (MBEDTLS_VERSION_MAJOR >= 3 && code == MBEDTLS_ERR_SSL_UNEXPECTED_MESSAGE) {
        fail_with(stream, "cannot read from the server (mbedtls cannot follow a TLS 1.3 KeyUpdate)",
                  code);
    } else if (code < 0 && !must_wait(code)) {
        fail_with(stream, "cannot read from the server", code);
    }
    return code > 0 ? (size_t)code : 0;
}

size_t tls_write(Stream *stream, const char *bytes, size_t length) {
    Tls *tls = stream->tls;
    if (tls->write_in_progress) length = tls->write_in_progress;
    int code = mbedtls_ssl_write(&tls->session, (const unsigned char *)bytes, length);
    tls->write_in_progress = must_wait(code) ? length : 0;
    if (code < 0 && !must_wait(code)) fail_with(stream, "cannot write to the server", code);
    return code > 0 ? (size_t)code : 0;
}

void tls_end(Tls *tls) {
    if (tls == NULL) return;
    mbedtls_ssl_close_notify(&tls->session);
    mbedtls_ssl_free(&tls->session);
    mbedtls_ssl_config_free(&tls->config);
    mbedtls_x509_crt_free(&tls->authorities);
    mbedtls_ctr_drbg_free(&tls->random);
    mbedtls_entropy_free(&tls->entropy);
    free(tls);
}
