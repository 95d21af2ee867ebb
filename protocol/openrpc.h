/* The OpenRPC document that `rpc.discover` returns, made from the method table. */
#pragma once

#include "core/base/buffer.h"

/* Writes the document's members into an open object. */
void openrpc_write(Buffer *out);
