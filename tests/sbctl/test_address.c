#include <criterion/criterion.h>
#include <stdio.h>

#include "clients/sbctl/connection/address.h"
#include "core/base/array.h"

Test(address, a_url_gives_its_transport_host_port_and_path) {
    const char *cases[][2] = {
        {"tcp://127.0.0.1:1", "plain lines 127.0.0.1 1"},
        {"localhost", "plain lines localhost 7878"},
        {"TLS://[::1]:65535/", "secure lines ::1 65535"},
        {"ws://game.test", "plain /ws game.test 80"},
        {"wss://game.test/rail/ws?x=1", "secure /rail/ws?x=1 game.test 443"},
        {"wss://game.test/rail/", "secure /rail/ws game.test 443"},
        {"ws://game.test/rail/?world=a#top", "plain /rail/ws?world=a game.test 80"},
        {"ws://game.test:1?world=a", "plain /ws?world=a game.test 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Address address;
        char parts[2048];
        cr_assert_null(address_parse(cases[i][0], &address), "%s", cases[i][0]);
        snprintf(parts, sizeof parts, "%s %s %s %s", address.secure ? "secure" : "plain",
                 address.websocket ? address.path : "lines", address.host, address.port);
        cr_assert_str_eq(parts, cases[i][1]);
    }
}

Test(address, what_was_left_out_is_spelt_out) {
    const char *cases[][2] = {
        {"a:1", "tcp://a:1"}, {"TLS://[::1]", "tls://[::1]:7878"}, {"wss://a", "wss://a/ws"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Address address;
        Buffer url = {0};
        cr_assert_null(address_parse(cases[i][0], &address));
        address_spell_out(&address, &url);
        cr_assert_str_eq(url.bytes, cases[i][1]);
        buffer_free(&url);
    }
}

Test(address, a_mistake_is_named) {
    const char *cases[][2] = {
        {"http://a:1", "start with"},  {"", "host"},           {"tcp://:1", "host"},
        {"tcp://[::1", "host"},        {"tcp://a:", "port"},   {"tcp://a:0", "port"},
        {"tcp://a:65536", "port"},     {"tcp://a:1x", "port"}, {"tcp://a:1/ws", "path"},
        {"ws://a/\r\nX: y", "spaces"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Address address;
        const char *mistake = address_parse(cases[i][0], &address);
        cr_assert(mistake && strstr(mistake, cases[i][1]), "%s", cases[i][0]);
    }
}
