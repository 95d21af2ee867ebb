#include <criterion/criterion.h>

#include "server/options.h"

static Options options;
static RailError error;

static void free_options(void) {
    options_free(&options);
}

#define PARSE(...) (free_options(), options_parse(&options, (char *[]){__VA_ARGS__, NULL}, &error))
#define EXPECT_REFUSED(cause, ...) \
    cr_expect(!PARSE(__VA_ARGS__) && strstr(error.message, cause), "%s", error.message)

/* Criterion runs each test in a process of its own, so none sees another's environment. */
TestSuite(options, .fini = free_options);

Test(options, have_the_documented_defaults) {
    cr_assert(PARSE(NULL));
    cr_assert_str_eq(options.listen, "127.0.0.1:7878");
    cr_assert_str_eq(options.data, "switchback-data");
    cr_assert(options.tick_rate == 20 && options.max_connections == 4096 && !options.paused);
}

Test(options, a_flag_wins_over_its_twin_and_its_rivals_twin) {
    setenv("SWITCHBACK_TICK_RATE", "nonsense", 1);
    setenv("SWITCHBACK_DATA", "/data", 1);
    setenv("SWITCHBACK_DEMO", "1", 1);
    setenv("SWITCHBACK_PAUSED", "yes", 1);
    cr_assert(PARSE("--tick-rate=60", "--memory", "--load", "a", "--paused=false"), "%s",
              error.message);
    cr_assert(options.tick_rate == 60 && options.data == NULL && !options.demo && !options.paused);
    EXPECT_REFUSED("SWITCHBACK_TICK_RATE must be a whole number", "--memory");
}

Test(options, a_twin_that_is_empty_or_false_is_not_set) {
    setenv("SWITCHBACK_LOAD", "", 1);
    setenv("SWITCHBACK_DATA", "/data", 1);
    setenv("SWITCHBACK_MEMORY", "False", 1);
    cr_assert(PARSE(NULL), "%s", error.message);
    cr_assert_null(options.load);
    cr_assert_str_eq(options.data, "/data");
}

Test(options, origins_add_up) {
    cr_assert(
        PARSE("--allow-origin", "https://a.example, https://b.example", "--allow-origin=app://c"));
    cr_assert_eq(options.allowed_origins.count, 3);
    cr_assert_str_eq(options.allowed_origins.items[1], "https://b.example");
}

Test(options, mistakes_are_named) {
    cr_expect(PARSE("--tick-rate", "1") && PARSE("--tick-rate", "1000"));
    char *rates[] = {"0", "1001", "-1", "2.5", " 2", "18446744073709551636"};
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        EXPECT_REFUSED("1 to 1000", "--tick-rate", rates[i]);
    EXPECT_REFUSED("--data needs a value", "--data");
    EXPECT_REFUSED("--data needs a value", "--data", "--paused");
    EXPECT_REFUSED("cannot be used with --data", "--data", "a", "--memory");
    EXPECT_REFUSED("cannot be used with --demo", "--demo", "--load", "a");
    EXPECT_REFUSED("together", "--tls-cert", "a");
    EXPECT_REFUSED("text or json", "--log-format", "xml");
    EXPECT_REFUSED("unknown argument \"--secret\"", "--secret=hidden");
    EXPECT_REFUSED("unknown argument", "-");
    EXPECT_REFUSED("did you mean --tick-rate?", "--tick_rate", "5");
}
