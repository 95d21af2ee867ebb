#include <criterion/criterion.h>

#include "clients/sbctl/run/expect.h"
#include "clients/sbctl/run/steps.h"

static cJSON *parse(const char *text) {
    JsonFault fault;
    return json_parse(text, strlen(text), JSON_STRICT, &fault);
}

Test(expect, names_the_first_difference) {
    cJSON *actual = parse("{\"id\":\"t\",\"head\":{\"at\":1.002},\"cars\":[{\"engine\":true},{}]}");
    const char *cases[][2] = {
        {"{}", ""},
        {"{\"head\":{\"at\":1.001},\"owner\":null,\"cars\":[{},{\"engine\":null}]}", ""},
        {"{\"head\":{\"at\":1}}", "head.at is 1.002, expected 1"},
        {"{\"id\":\"T\"}", "id is \"t\", expected \"T\""},
        {"{\"id\":null}", "id is \"t\", expected absent"},
        {"{\"ID\":\"t\"}", "ID is absent, expected \"t\""},
        {"{\"cars\":[{}]}", "cars is a list of 2, expected a list of 1"},
        {"{\"cars\":[{\"engine\":false},{}]}", "cars[0].engine is true, expected false"},
        {"{\"id\":{}}", "id is \"t\", expected an object"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cJSON *expected = parse(cases[i][0]);
        Buffer difference = {0};
        cr_assert_eq(expect_match(expected, actual, 0.001, &difference), *cases[i][1] == '\0');
        cr_assert_str_eq(json_text(&difference), cases[i][1]);
        buffer_free(&difference);
        cJSON_Delete(expected);
    }
    cJSON_Delete(actual);
}

Test(steps, a_malformed_line_is_named_with_its_cause) {
    const char *cases[][2] = {
        {"{\"method\":\"a\"", "JSON"},
        {"{\"method\":\"a\"} {}", "JSON"},
        {"[{\"method\":\"a\"}]", "one object"},
        {"{\"params\":{}}", "no method"},
        {"{\"method\":1}", "method must be a string"},
        {"{\"method\":\"a\",\"expct\":{}}", "\"expct\""},
        {"{\"method\":\"a\",\"expect\":{},\"expect_error\":\"limit\"}", "both"},
        {"{\"method\":\"a\",\"tolerance\":-1}", "negative"},
        {"{\"wait\":\"arrived\"}", "wait must be an object"},
        {"{\"wait\":{},\"method\":\"a\"}", "\"method\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer text = {0};
        buffer_printf(&text, "{\"id\":1,\"method\":\"get_state\"}\n# comment\n%s\n", cases[i][0]);
        Steps steps = {0};
        uint32_t line;
        RailError error;
        cr_assert_not(steps_parse(&text, &steps, &line, &error), "%s", cases[i][0]);
        cr_assert_eq(line, 3);
        cr_assert(strstr(error.message, cases[i][1]), "%s", error.message);
        steps_free(&steps);
        buffer_free(&text);
    }
}

static void must_read(const char *script, const char *expected) {
    Buffer text = {0}, found = {0};
    buffer_append_text(&text, script);
    Steps steps = {0};
    uint32_t line;
    RailError error;
    if (steps_parse(&text, &steps, &line, &error)) {
        ARRAY_EACH (const Step, step, &steps) {
            buffer_printf(&found, "%u%.*s ", step->line, (int)step->method.length,
                          step->method.bytes);
            cr_assert(step->params.length == 0 ||
                      !memchr(step->params.bytes, '\n', step->params.length));
        }
        cr_assert_str_eq(json_text(&found), expected);
    } else {
        buffer_printf(&found, "%u: %s", line, error.message);
        cr_assert(*expected != '\0' && strstr(found.bytes, expected) == found.bytes, "%s",
                  found.bytes);
    }
    steps_free(&steps);
    buffer_free(&text);
    buffer_free(&found);
}

Test(steps, a_script_may_be_an_array_or_indented_or_have_comments) {
    must_read("[{\"method\":\"a\"},{\"method\":\"b\"}]", "1\"a\" 1\"b\" ");
    must_read(
        "// two\r\n[\r\n {\r\n \"method\": \"a\"\r\n }, {\r\n \"method\": \"b\"\r\n },\r\n]\r\n",
        "3\"a\" 5\"b\" ");
    must_read(
        "{\n\"method\":\"a\", // why\n\"params\":\n{\"x\":[\n{},\n{}]}\n}\n{\"method\":\"b\"}",
        "1\"a\" 8\"b\" ");
    must_read("/* a\n{ */ {\"method\":\"//\\\"/*\"} // \"\n  # {\n{\"method\":\"#\"}",
              "2\"//\\\"/*\" 4\"#\" ");
    must_read("[]", "");
}

Test(steps, a_broken_command_does_not_swallow_the_next) {
    must_read("{\"method\":\"a\"}\n{\"method\":\"b\"\n{\"method\":\"c\"}", "2: not one whole");
    must_read("\n{\"method\":\"b}\n{\"method\":\"c\"}", "2: not one whole");
    must_read("[{\"method\":\"a\"},\n{\"method\":\"b\"}", "2: the array of commands has no ]");
    must_read("{\"method\":\"a\"}\n/* and\nso on", "2: this comment has no */");
}
