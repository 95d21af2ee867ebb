/* From a message to its reply, as the server would answer it. */
#pragma once

#include "library/session.h"

void session_serve(SbWorld *session, const char *json, size_t length);
