/* Whether a value holds what a script expects of it. */
#pragma once

#include "clients/sbctl/json.h"

/* An expected object names some of the actual one's members, and null one that must be absent.
 * Arrays match item by item, and numbers within `tolerance`. If they do not match and `difference`
 * is not NULL, appends the first, as "PATH is ACTUAL, expected EXPECTED". */
bool expect_match(const cJSON *expected, const cJSON *actual, double tolerance, Buffer *difference);
