#include <criterion/criterion.h>

#include "server/net/address.h"
#include "server/net/origin.h"

Test(host, is_loopback_only_if_no_lookup_could_say_otherwise) {
    const char *here[] = {"localhost", "LOCALHOST:80", "game.localhost", "127.9.9.9:1",
                          "[::1]:7878"};
    const char *away[] = {"",
                          "localhost.example",
                          "notlocalhost",
                          "127.0.0.1.example",
                          "0.0.0.0",
                          "[::]",
                          "[::1",
                          "localhost:80@example",
                          "example#.localhost",
                          "localhost:"};
    for (size_t i = 0; i < COUNT_OF(here); i++) cr_expect(host_is_loopback(here[i]), "%s", here[i]);
    for (size_t i = 0; i < COUNT_OF(away); i++)
        cr_expect(!host_is_loopback(away[i]), "%s", away[i]);
}

Test(origin, is_the_servers_own_only_on_the_same_host_and_port) {
    TextList none = {0};
    cr_expect(origin_is_welcome("https://rail.example:8443", "rail.example:8443", &none));
    cr_expect_not(origin_is_welcome("https://rail.example", "rail.example:8443", &none));
    cr_expect_not(origin_is_welcome("https://rail.example", NULL, &none));
    cr_expect_not(origin_is_welcome("null", "null", &none));
}

Test(origin, is_normalized_to_what_a_browser_sends) {
    const char *written = "HTTPS://Game.Example:443/";
    char *origin = origin_normalize(written, strlen(written));
    cr_assert_str_eq(origin, "https://game.example");
    free(origin);
    const char *bad[] = {"game.example", "https://", "https://a/b", "https://*.example", "null"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_expect_null(origin_normalize(bad[i], strlen(bad[i])));
}

static Address resolve(const char *text) {
    Address address;
    RailError error;
    cr_assert(address_resolve(&address, text, &error), "%s", error.message);
    return address;
}

Test(address, a_wildcard_is_not_loopback_but_is_reached_there) {
    Address v4 = resolve("0.0.0.0:80"), v6 = resolve("[::]:65535");
    cr_assert(!address_is_loopback(&v4) && !address_is_loopback(&v6));
    v4 = address_from_here(&v4);
    v6 = address_from_here(&v6);
    AddressText text4 = address_text(&v4), text6 = address_text(&v6);
    cr_assert_str_eq(text4.text, "127.0.0.1:80");
    cr_assert_str_eq(text6.text, "[::1]:65535");
}

Test(address, needs_a_host_and_a_port) {
    const char *bad[] = {"7878",   ":7878", "127.0.0.1", "127.0.0.1:", "127.0.0.1:65536",
                         "::1:80", "a:-1"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        Address address;
        RailError error;
        cr_assert_not(address_resolve(&address, bad[i], &error));
        cr_expect_not_null(strstr(error.message, "HOST:PORT"), "%s", bad[i]);
    }
}
