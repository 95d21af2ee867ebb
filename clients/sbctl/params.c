#include "clients/sbctl/params.h"

#include "clients/sbctl/files.h"
#include "clients/sbctl/json.h"
#include "clients/sbctl/report.h"
#include "protocol/message.h"

bool params_read(const char *operand, Buffer *params) {
    Buffer text = {0};
    bool from_stdin = strcmp(operand, "-") == 0;
    if (!from_stdin) buffer_printf(&text, "%s", operand);
    bool valid = !from_stdin || file_read_text(operand, MAX_REQUEST_BYTES, &text);
    JsonFault fault;
    if (valid && !json_scan(text.bytes, text.length, JSON_STRICT, &fault)) {
        valid = report_failure("the parameters are not JSON: %s at byte %zu", fault.problem,
                               fault.offset + 1);
    }
    if (valid) json_compact(params, (JsonSlice){text.bytes, text.length});
    buffer_free(&text);
    return valid;
}
