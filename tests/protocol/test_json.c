#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

#include "core/base/array.h"
#include "core/base/hash.h"
#include "protocol/json/base64.h"
#include "protocol/json/digits.h"
#include "protocol/json/parse.h"

static bool parses(const char *text, JsonRules rules, JsonFault *fault) {
    cJSON *json = json_parse(text, strlen(text), rules, fault);
    bool parsed = json != NULL;
    cJSON_Delete(json);
    return parsed;
}

/* Frees the buffer. */
static void assert_wrote(Buffer *out, const char *expected) {
    buffer_append(out, "", 1);
    cr_assert_str_eq(out->bytes, expected);
    buffer_free(out);
}

Test(json, numbers_read_as_the_c_library_reads_them) {
    uint64_t random = 5;
    for (int i = 0; i < 20000; i++) {
        char text[128];
        double value = random_between(&random, -1, 1) * pow(10, random_below(&random, 24) - 8.0);
        snprintf(text, sizeof text, i % 3 ? "%.*f" : "%.*E", (int)random_below(&random, 20), value);
        JsonFault fault;
        cJSON *json = json_parse(text, strlen(text), JSON_STRICT, &fault);
        if (json->valuedouble != strtod(text, NULL)) cr_assert_fail("%s", text);
        cJSON_Delete(json);
    }
}

Test(json, the_tree_is_the_one_that_cjson_would_make) {
    const char *text = " {\"a\" : [ 1 , -0.5e1,true,false , null,[ ],{ } ] ,\"\\u00e9\\n\":"
                       "\"\\\"\\\\\\/\\b\\f\\r\\t\\ud83d\\ude82\",\"\":\"\"} ";
    JsonFault fault;
    cJSON *ours = json_parse(text, strlen(text), JSON_STRICT, &fault), *theirs = cJSON_Parse(text);
    cJSON_AddNullToObject(ours, "added");
    cJSON_AddNullToObject(theirs, "added");
    cr_assert(cJSON_Compare(ours, theirs, true));
    cJSON_Delete(ours);
    cJSON_Delete(theirs);
}

Test(json, what_cjson_would_let_through_is_refused) {
    static const char *const texts[] = {"",
                                        " ",
                                        "01",
                                        "-",
                                        "1.",
                                        ".5",
                                        "1e",
                                        "+1",
                                        "[1,]",
                                        "[,1]",
                                        "[1 2]",
                                        "[1}",
                                        "{\"a\":1,}",
                                        "{a:1}",
                                        "{\"a\" 1}",
                                        "{} x",
                                        "[]]",
                                        "nul",
                                        "True",
                                        "NaN",
                                        "\"\t\"",
                                        "\"\\x\"",
                                        "\"\\u12\"",

                                        "\"\xff\"",
                                        "\"\xc0\xaf\"",
                                        "\"\xed\xa0\x80\"",
                                        "\"\xf4\x90\x80\x80\"",
                                        "\"\xe2\x82",
                                        "\"open",
                                        "\f1",
                                        "\xef\xbb\xbf{}"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        JsonFault fault;
        cr_assert(!parses(texts[i], JSON_TRUSTED, &fault) && !fault.over_limit, "%s", texts[i]);
    }
}

Test(json, every_form_of_the_grammar_is_taken) {
    static const char *const texts[] = {"0",
                                        "-0.0e-0",
                                        "1E+2",
                                        "null",
                                        " [ ] ",
                                        "{\"\":{}}",
                                        "\r\n[true ,\tfalse]",
                                        "\"\\ud83d\\ude82 \xf0\x9f\x9a\x82 \\/\\b\x7f\"",
                                        "\"\\\\u0000\""};
    JsonFault fault;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_assert(parses(texts[i], JSON_STRICT, &fault), "%s", texts[i]);
}

Test(json, only_the_lenient_rules_take_what_a_tree_cannot_hold) {
    static const char *const texts[] = {"[{\"a\":1,\"b\":2,\"\\u0061\":3}]", "[1e999]",
                                        "\"\\ud800\"", "\"\\udc00\\ud800\\ud83d\\ude82\"",
                                        "\"a\\u0000b\""};
    JsonFault fault;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        cr_assert(!parses(texts[i], JSON_STRICT, &fault) && parses(texts[i], JSON_TRUSTED, &fault));
    }
}

Test(json, a_limit_is_reported_only_for_well_formed_text) {
    JsonRules rules = {.max_depth = 2, .max_values = 4};
    JsonFault fault;
    cr_assert(parses("[[1,2]]", rules, &fault));
    cr_assert(!parses("[[[]]]", rules, &fault) && fault.over_limit);
    cr_assert(!parses("[1,2,3,4]", rules, &fault) && fault.over_limit);
    cr_assert(!parses("[[[[[", rules, &fault) && !fault.over_limit);
}

Test(json, a_value_keeps_its_source_even_after_a_very_long_number) {
    Buffer text = {0}, out = {0};
    buffer_printf(&text, "{\"long\": 1.5%0200d, \"v\" : { \"n\\\"}\" : [ 1.50 , {} ] } }", 0);
    JsonFault fault;
    cJSON *json = json_parse(text.bytes, text.length, JSON_STRICT, &fault);
    cr_assert_eq(json_member(json, "long")->valuedouble, 1.5);
    json_compact(&out, json_source((JsonSlice){text.bytes, text.length}, json_member(json, "v")));
    assert_wrote(&out, "{\"n\\\"}\":[1.50,{}]}");
    cJSON_Delete(json);
    buffer_free(&text);
}

Test(json, numbers_have_no_needless_digits) {
    static const double values[] = {0,       -0.0004,      1,  -2.5, 0.0996, 999.9996,
                                    1005.01, -1234567.125, NAN};
    Buffer out = {0};
    for (size_t i = 0; i < COUNT_OF(values); i++) json_item(&out), json_fixed(&out, values[i], 3);
    json_item(&out), json_fixed(&out, 999999.000000001, 9);
    json_item(&out), json_integer(&out, UINT64_MAX);
    json_item(&out), json_exact(&out, 0.1 + 0.2);
    assert_wrote(&out, "0,0,1,-2.5,0.1,1000,1005.01,-1234567.125,0,999999.000000001,"
                       "18446744073709551615,0.30000000000000004");
}

Test(json, a_written_number_is_within_half_its_last_place) {
    uint64_t random = 1;
    double worst = 0;
    for (int i = 0; i < 200000; i++) {
        int decimals = i % 2 ? 3 : (int)random_below(&random, JSON_MAX_DECIMALS + 1);
        double size = pow(10, random_between(&random, -4, 7));
        double value = i % 3 ? size : -size;
        char digits[JSON_NUMBER_BYTES];
        *(i % 2 ? json_format_thousandths(digits, value)
                : json_format_fixed(digits, value, decimals)) = '\0';
        worst =
            fmax(worst, (fabs(strtod(digits, NULL) - value) - size * 3e-16) * pow(10, decimals));
    }
    cr_assert_leq(worst, 0.500001);
}

static void assert_tables_write_as_the_slow_way(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char fast[JSON_NUMBER_BYTES], slow[JSON_NUMBER_BYTES];
        *json_format_thousandths(fast, values[i]) = '\0';
        *json_format_fixed(slow, values[i], 3) = '\0';
        if (strcmp(fast, slow) != 0) cr_assert_fail("%s is not %s", fast, slow);
    }
}

Test(json, every_three_digits_in_the_tables_are_right) {
    for (int n = 0; n < 1000; n++) {
        const double values[] = {n, n / 1000.0, -n - 0.25, 1000 + n, 1000.0 * n + 0.001};
        assert_tables_write_as_the_slow_way(values, COUNT_OF(values));
    }
}

Test(json, three_decimals_round_rightly_at_zero_and_at_a_new_thousand) {
    const double values[] = {-0.0, -0.0004, -0.0006, 999.9996, -20000.05, 999998.9996, 9e6};
    assert_tables_write_as_the_slow_way(values, COUNT_OF(values));
}

/* The room is allocated to the byte, so that AddressSanitizer sees any write past it. */
static bool id_is_written_as_a_string(const char *bytes, size_t length) {
    Buffer wanted = {0};
    json_string_bytes(&wanted, bytes, length);
    Text *id = text_from_bytes(bytes, length);
    char *room = malloc(JSON_ID_BYTES);
    bool same = (size_t)(json_format_id(room, id) - room) == wanted.length &&
                memcmp(room, wanted.bytes, wanted.length) == 0;
    free(room);
    text_release(id);
    buffer_free(&wanted);
    return same;
}

Test(json, an_id_of_any_length_with_any_byte_is_written_as_a_string) {
    for (int byte = 0; byte < 256; byte++) {
        for (size_t length = 1; length <= MAX_ID_BYTES; length++) {
            char mixed[MAX_ID_BYTES], alike[MAX_ID_BYTES];
            for (size_t i = 0; i < length; i++) mixed[i] = (char)('a' + i % 26);
            mixed[(size_t)byte % length] = (char)byte;
            memset(alike, byte, length);
            if (!id_is_written_as_a_string(mixed, length) ||
                !id_is_written_as_a_string(alike, length))
                cr_assert_fail("byte %d among %zu", byte, length);
        }
    }
}

Test(json, any_bytes_become_a_valid_string_with_no_control_characters) {
    Buffer out = {0};
    json_string(&out, "a\"\\\n\x1b\x7f\xc2\x9b \xc3\xbc \xe2\x82");
    assert_wrote(&out,
                 "\"a\\\"\\\\\\u000a\\u001b\\u007f\\u009b \xc3\xbc \xef\xbf\xbd\xef\xbf\xbd\"");
}

Test(json, base64_carries_any_bytes_and_refuses_all_else) {
    const char *pairs[][2] = {
        {"", ""}, {"f", "Zg=="}, {"fo", "Zm8="}, {"\xfb\xff\xfe", "+//+"}, {"foob", "Zm9vYg=="}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        Buffer text = {0}, bytes = {0};
        base64_append_quoted(&text, pairs[i][0], strlen(pairs[i][0]));
        cr_assert(text.length == strlen(pairs[i][1]) + 2 &&
                  !memcmp(text.bytes + 1, pairs[i][1], text.length - 2));
        cr_assert(base64_append_decoded(&bytes, pairs[i][1]));
        cr_assert(bytes.length == strlen(pairs[i][0]) &&
                  !memcmp(bytes.bytes, pairs[i][0], bytes.length));
        buffer_free(&text), buffer_free(&bytes);
    }
    const char *bad[] = {"Zg=", "Z===", "Zg=a", "Zg==Zg==", "Z g=", "Zm9\n", "\xff\xff\xff\xff"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        Buffer bytes = {0};
        cr_assert(!base64_append_decoded(&bytes, bad[i]) && bytes.length == 0, "%s", bad[i]);
        buffer_free(&bytes);
    }
}
