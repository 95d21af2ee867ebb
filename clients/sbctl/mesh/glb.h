/* Writes a model as binary glTF 2.0. */
#pragma once

#include <stdio.h>

#include "clients/sbctl/mesh/sweep.h"

enum { ALL_LEVELS = -1 };

/* The model is not empty. `level` is 0 for the most detail, to PART_COUNT - 1. With ALL_LEVELS,
 * the scene has level 0 and names the others by the MSFT_lod extension. False if writing fails. */
bool glb_write(const Model *model, int level, FILE *output);
