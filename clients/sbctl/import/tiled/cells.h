/* The tiles of one layer or chunk, in any of Tiled's encodings. */
#pragma once

#include "clients/sbctl/import/tiled/document.h"
#include "core/base/array.h"

/* Sets `gids` to exactly `count` values from the "data" of `chunk`, which may be the layer. */
bool cells_decode(const Document *document, const cJSON *layer, const cJSON *chunk, uint32_t count,
                  IdList *gids);
