#include "clients/sbctl/json.h"

#include <stdlib.h>

const char *member_text(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(member(object, name));
    return text ? text : "";
}

double member_number(const cJSON *object, const char *name) {
    const cJSON *number = member(object, name);
    return cJSON_IsNumber(number) ? number->valuedouble : 0;
}

void append_quoted(Buffer *output, const char *text) {
    cJSON string = {.type = cJSON_String, .valuestring = (char *)text};
    char *quoted = cJSON_PrintUnformatted(&string);
    buffer_printf(output, "%s", quoted);
    free(quoted);
}
