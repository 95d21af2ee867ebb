/* Copying a world out of and into a server. The server runs these itself. */
#include "protocol/method.h"

#define MAX_IMAGE_BYTES 0x1p33

const Method storage_methods[] = {
    {.name = "export_world",
     .summary = "Read the world as a file, a piece at a time. `sbctl export` does this.",
     .role = ROLE_ADMIN,
     .params = OBJECT(DEFAULTED("offset", INTEGER(0, MAX_IMAGE_BYTES), "0",
                                "The bytes read so far on this connection. 0 takes a new copy.")),
     .result = OBJECT(REQUIRED("data", &text_schema, "The next piece, in base64."),
                      REQUIRED("size", &count_schema, "The bytes in the whole file."),
                      REQUIRED("tick", &count_schema, "When the copy was taken."),
                      REQUIRED("hash", &text_schema, "The copy's hash."))},
    {.name = "restore_world",
     .summary = "Replace the world with an exported one, sent a piece at a time. "
                "`sbctl restore` does this.",
     .role = ROLE_ADMIN,
     .changes_host = true,
     .params = OBJECT(
         REQUIRED("data", STRING(1 << 23), "The next piece, in base64."),
         REQUIRED("size", INTEGER(1, MAX_IMAGE_BYTES), "The bytes in the whole file."),
         DEFAULTED("offset", INTEGER(0, MAX_IMAGE_BYTES), "0",
                   "The bytes sent so far on this connection."),
         DEFAULTED("replace", &boolean_schema, "false", "Replace even a world that has track."),
         OPTIONAL("ticket", &id_schema, "The move that this copy is for.")),
     .result = OBJECT(OPTIONAL("tick", &count_schema, "After the last piece: the world's tick."),
                      OPTIONAL("hash", &text_schema, "After the last piece: its hash."))},
    {.name = "move_world",
     .summary = "Take one stage in handing the world to another server. `sbctl move` does this.",
     .role = ROLE_ADMIN,
     .changes_host = true,
     .params = OBJECT(
         REQUIRED("stage", WORD("status", "expect", "freeze", "leave", "arrive", "cancel"),
                  "In turn: expect at the target, freeze and leave at the source, and arrive at "
                  "the target."),
         OPTIONAL("url", STRING(255), "For expect and freeze: the other server."),
         OPTIONAL("world", &id_schema, "For expect and freeze: the world's id there."),
         OPTIONAL("ticket", &id_schema, "For freeze, leave and arrive: the one that expect gave."),
         OPTIONAL("hash", &id_schema, "For leave: the hash of the copy that the target has.")),
     .result = OBJECT(REQUIRED("state", WORD("here", "arriving", "leaving", "gone"),
                               "Only a world that is here runs and takes commands."),
                      OPTIONAL("ticket", &id_schema, "Of the latest move."),
                      OPTIONAL("url", &text_schema, "The other server in that move."),
                      OPTIONAL("world", &id_schema, "The world's id there."))},
    {0},
};
