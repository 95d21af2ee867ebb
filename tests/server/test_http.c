#include <criterion/criterion.h>
#include <stdio.h>

#include "core/base/array.h"
#include "core/base/hash.h"
#include "server/net/http_body.h"
#include "server/net/sniff.h"

static HttpHead head;

static int parse(const char *text) {
    size_t length = http_head_length(text, strlen(text), 0);
    cr_assert_gt(length, 0, "%s", text);
    return http_head_parse(&head, text, length).status;
}

Test(http_head, is_split_into_trimmed_parts) {
    cr_assert_eq(parse("POST /rpc?world=a HTTP/1.1\r\nhOsT: \t localhost \r\nX-Other: 1\r\n"
                       "Connection: keep-alive, Upgrade\r\nContent-Length: 12\r\n\r\nbody"),
                 0);
    cr_assert_str_eq(head.method, "POST");
    cr_assert_str_eq(head.path, "/rpc");
    cr_assert_str_eq(head.query, "world=a");
    cr_assert_str_eq(head.headers[HEADER_HOST], "localhost");
    cr_assert_null(head.headers[HEADER_ORIGIN]);
    cr_assert(head.keep_alive && head.wants_upgrade && head.content_length == 12);
}

Test(http_head, may_be_typed_by_hand_or_sent_to_a_proxy) {
    cr_assert_eq(parse("GET /healthz HTTP/1.0\n\n"), 0);
    cr_assert_not(head.keep_alive);
    cr_assert_eq(parse("GET http://a:1/healthz?x HTTP/1.1\r\nHost: a:1\r\n\r\n"), 0);
    cr_assert_str_eq(head.path, "/healthz");
}

Test(http_head, is_refused_if_it_could_be_read_two_ways) {
    static const struct {
        int status;
        const char *headers;
    } cases[] = {
        {400, "Host: b"},
        {400, "Content-Length: 1\r\nContent-Length: 1"},
        {400, "Content-Length: +1"},
        {400, "Content-Length: 1, 1"},
        {400, "Content-Length:"},
        {400, "Content-Length : 1"},
        {400, "Content-Length: 1\r\nTransfer-Encoding: chunked"},
        {400, "X: 1\r\n folded"},
        {400, "X: 1\rContent-Length: 1"},
        {400, ": 1"},
        {417, "Expect: a miracle"},
        {501, "Transfer-Encoding: gzip, chunked"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "POST / HTTP/1.1\r\nHost: a\r\n%s\r\n\r\n", cases[i].headers);
        cr_expect_eq(parse(text), cases[i].status, "%s", text);
    }
    cr_expect_eq(parse("GET  / HTTP/1.1\r\nHost: a\r\n\r\n"), 400);
    cr_expect_eq(parse("GET http://b/ HTTP/1.1\r\nHost: a\r\n\r\n"), 400);
    cr_expect_eq(parse("POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n"), 400);
}

Test(http_head, ends_at_the_same_place_however_it_arrives) {
    static const char text[] = "GET / HTTP/1.1\r\nHost: a\r\n\r\nmore\r\n\r\n";
    size_t whole = strlen(text) - strlen("more\r\n\r\n");
    for (size_t first = 0; first < whole; first++) {
        cr_assert_eq(http_head_length(text, first, 0), 0);
        cr_assert_eq(http_head_length(text, strlen(text), first), whole);
    }
}

Test(http_query, is_decoded_or_called_malformed) {
    char value[8];
    cr_assert_eq(http_query_value("xw=1&w=a%2Fb+c&z", "w", value, sizeof value), QUERY_FOUND);
    cr_assert_str_eq(value, "a/b c");
    cr_assert_eq(http_query_value("ww=1&&x=w", "w", value, sizeof value), QUERY_ABSENT);
    cr_assert_eq(http_query_value("w=1234567", "w", value, sizeof value), QUERY_FOUND);
    const char *bad[] = {"w", "w=", "w=%", "w=%4", "w=%00", "w=a&w=a", "w=12345678"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        cr_expect_eq(http_query_value(bad[i], "w", value, sizeof value), QUERY_MALFORMED, "%s",
                     bad[i]);
    }
}

static HttpBody start_chunked(void) {
    head = (HttpHead){.chunked = true};
    return http_body_start(&head);
}

Test(http_body, is_the_same_however_it_is_cut_and_however_it_arrives) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        uint64_t random = seed;
        Buffer content = {0}, wire = {0};
        for (uint32_t chunks = 1 + random_below(&random, 6); chunks > 0; chunks--) {
            uint32_t size = 1 + random_below(&random, 40);
            buffer_printf(&wire, "%X%s\r\n", size, size % 3 == 0 ? ";a=b" : "");
            for (uint32_t i = 0; i < size; i++) {
                buffer_append(&content, &"0a\r\n"[random_below(&random, 4)], 1);
            }
            buffer_append(&wire, content.bytes + content.length - size, size);
            buffer_append_text(&wire, "\r\n");
        }
        buffer_append_text(&wire, seed % 2 ? "0\r\n\r\nNEXT" : "0\r\nTrailer: 1\r\n\r\nNEXT");

        HttpBody body = start_chunked();
        size_t used = 0;
        for (size_t arrived = 0; arrived < wire.length;) {
            arrived += 1 + random_below(&random, (uint32_t)(wire.length - arrived)) / 4;
            used += http_body_read(&body, wire.bytes + used, arrived - used);
        }
        cr_assert(body.part == BODY_DONE && used == wire.length - strlen("NEXT"));
        cr_assert_eq(body.bytes.length, content.length);
        cr_assert_arr_eq(body.bytes.bytes, content.bytes, content.length);
        buffer_free(&body.bytes);
        buffer_free(&content);
        buffer_free(&wire);
    }
}

static int status_of_chunks(const char *text) {
    HttpBody body = start_chunked();
    http_body_read(&body, text, strlen(text));
    buffer_free(&body.bytes);
    return body.fault.status;
}

Test(http_body, refuses_bad_chunks_and_large_ones_before_they_come) {
    cr_expect_eq(status_of_chunks("1000000\r\n"), 0);
    cr_expect_eq(status_of_chunks("1000001\r\n"), 413);
    cr_expect_eq(status_of_chunks("1\r\nx\r\n1000000\r\n"), 413);
    cr_expect_eq(status_of_chunks("10000000000000001\r\n"), 413);
    const char *bad[] = {"\r\n", "1\nx", "-1\r\n", "0x1\r\n", "1\r\nxy\r\n", "1;\r\r\n"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_expect_eq(status_of_chunks(bad[i]), 400, "%zu", i);
}

Test(sniff, never_changes_its_mind) {
    static const struct {
        const char *text;
        Sniffed kind;
    } cases[] = {
        {"\x16\x03\x01", SNIFF_TLS},
        {"POST /rpc", SNIFF_HTTP},
        {"OPTIONS * H", SNIFF_HTTP},
        {"GET http://a", SNIFF_HTTP},
        {"{}", SNIFF_LINES},
        {"\xef\xbb\xbf{", SNIFF_LINES},
        {"null\n", SNIFF_LINES},
        {"GET help\n", SNIFF_LINES},
        {"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", SNIFF_LINES},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t whole = strlen(cases[i].text);
        for (size_t length = 0; length <= whole; length++) {
            Sniffed kind = sniff(cases[i].text, length);
            cr_expect(kind == cases[i].kind || (kind == SNIFF_NEED_MORE && length < whole), "%zu",
                      i);
        }
    }
}
