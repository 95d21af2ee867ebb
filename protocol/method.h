/* The method table. A method is described once, here and in methods/, and validation, permissions
 * and the OpenRPC document follow from that. */
#pragma once

#include "core/base/buffer.h"
#include "protocol/access.h"
#include "protocol/schema.h"

typedef struct Command Command;

typedef struct {
    const char *name, *summary;
    Role role; /* the least that may call it */
    const Schema *params, *result;
    /* If set, checks what the schema cannot express. It sees no world. */
    bool (*check)(Arg params, RailError *error);
    /* NULL for a method of the session or the host, which the server runs itself. */
    bool (*run)(Command *command);
    bool edits;        /* it changes the world, is journalled, and may be part of a transaction */
    bool changes_host; /* it changes a clock, or which worlds there are */
} Method;

/* NULL if there is none. */
const Method *method_find(const char *name);
/* Every method, in the order of the reference; NULL past the last. */
const Method *method_at(uint32_t index);
/* Those that a transaction takes, likewise. */
const Method *method_edit_at(uint32_t index);
/* The name that a misspelt one was probably meant to be, or NULL. */
const char *method_nearest(const char *name);
/* `params` may be NULL. `text` is what they were parsed from. */
bool method_validate(const Method *method, const cJSON *params, const JsonSlice *text,
                     RailError *error);

/* False, with no change, if there is no such method. */
bool method_list_add(MethodList *list, const char *name);
/* `list` may be NULL. */
bool method_list_allows(const MethodList *list, const Method *method);
/* Writes the member `methods`, if the list was claimed. */
void method_list_write(Buffer *out, const MethodList *list);
