#include "clients/sbctl/commands.h"
#include "clients/sbctl/connection/connection.h"

static int call(const Arguments *arguments) {
    Endpoint endpoint = endpoint_from_arguments(arguments);
    Connection *connection = connection_open(&endpoint);
    if (connection == NULL) return EXIT_FAILURE;
    const char *params = arguments->operands.count > 1 ? arguments->operands.items[1] : NULL;
    cJSON *result = connection_call(connection, arguments->operands.items[0], params);
    connection_close(connection);
    if (result == NULL) return EXIT_FAILURE;
    char *text = cJSON_PrintUnformatted(result);
    puts(text);
    free(text);
    cJSON_Delete(result);
    return EXIT_SUCCESS;
}

const Command call_command = {
    .name = "call",
    .operands = "METHOD [JSON]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Call one method and print its result.",
    .connects = true,
    .run = call,
};
