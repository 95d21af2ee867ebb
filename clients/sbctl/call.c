#include "clients/sbctl/commands.h"
#include "clients/sbctl/connection/connection.h"
#include "clients/sbctl/json.h"
#include "clients/sbctl/params.h"
#include "clients/sbctl/report.h"

static bool call_and_print(const Endpoint *endpoint, const char *method, const char *params) {
    Connection *connection = connection_open(endpoint);
    cJSON *result = connection ? connection_call(connection, method, params) : NULL;
    bool answered = result != NULL;
    if (answered) {
        Buffer text = {0};
        connection_copy_source(connection, result, &text);
        print_printable(json_text(&text));
        buffer_free(&text);
    }
    cJSON_Delete(result);
    connection_close(connection);
    return answered;
}

static int call(const Arguments *arguments) {
    Endpoint endpoint = endpoint_from_arguments(arguments);
    const char *const *operands = arguments->operands.items;
    Buffer params = {0};
    int status = EXIT_USAGE;
    if (params_read(arguments->operands.count > 1 ? operands[1] : "{}", &params)) {
        bool answered = call_and_print(&endpoint, operands[0], json_text(&params));
        status = answered ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    buffer_free(&params);
    return status;
}

const Command call_command = {
    .name = "call",
    .operands = "METHOD [JSON]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Call one method and print its result.",
    .details = "JSON is the method's parameters; \"-\" reads them from standard input.",
    .connects = true,
    .run = call,
};
