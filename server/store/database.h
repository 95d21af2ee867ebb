/* The SQLite file of a data folder: opening it safely, statements and transactions. One thread uses
 * it at a time. A failure sticks: later statements do nothing until the transaction ends, so
 * callers test only where they need a value. tables.h says what the rows mean. */
#pragma once

#include <sqlite3.h>

#include "core/base/buffer.h"
#include "server/store/folder.h"

/* Rises when a server of today could no longer read the folder. */
enum { STORAGE_FORMAT = 2 };

typedef struct Database Database;

/* Whether the folder has any of its files. */
bool database_exists(const Folder *folder);
/* Creates it in an empty folder. Otherwise it writes nothing until the first commit. */
Database *database_open(const Folder *folder, RailError *error);
void database_close(Database *database);

/* `sql` is a constant: its statement is kept. `types` has a letter for each value: i for a
 * uint64_t, t for a C string, b for a const Buffer *, which must outlive the query. Returns the
 * first row, good until the next query, or NULL if there is none or after a failure. */
sqlite3_stmt *database_query(Database *database, const char *sql, const char *types, ...);
sqlite3_stmt *database_next_row(Database *database);
/* The first column of the first row, or 0. */
uint64_t database_number(Database *database, const char *sql);

void database_begin(Database *database);
/* True once all of it is on the disk. Otherwise none of it is. */
bool database_commit(Database *database, RailError *error);
/* In a transaction. Earlier servers refuse the folder from then on. */
void database_mark_format(Database *database);
/* Tries to move SQLite's log into the file and give its room back. */
void database_empty_log(Database *database);
/* Ends a run of reads. False if any failed. */
bool database_finish_reading(Database *database, RailError *error);

bool database_ok(const Database *database);
/* Fails it, for a row that is not as it was written. Always false. */
bool database_damaged(Database *database, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
