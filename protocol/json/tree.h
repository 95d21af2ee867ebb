/* Makes cJSON's tree without cJSON's parser. That writes a global, so threads would have to take
 * turns and a large request would hold up all others. It also follows the locale, cuts long
 * numbers short and keeps no offsets. */
#pragma once

#include <cjson/cJSON.h>

#include "protocol/json/scan.h"

/* The text must have passed the scan, whose limit on depth bounds the recursion. */
cJSON *json_build_tree(JsonSlice text);
