#include "server/store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/array.h"
#include "core/base/memory.h"

#define DATABASE_FILE "worlds.db"
#define LOG_FILE DATABASE_FILE "-wal"
/* SQLite takes a damaged or missing log for one that was never committed. This file, written after
 * each commit and never synced, can only be behind; a database behind it has lost something. */
#define WITNESS_FILE "commits"

enum { APPLICATION_ID = 0x53774261 /* "SwBa" */ };
enum { HEADER_BYTES = 100, USER_VERSION_AT = 60, APPLICATION_ID_AT = 68, WITNESS_BYTES = 21 };

static const char schema[] =
    "PRAGMA auto_vacuum = INCREMENTAL;"
    "CREATE TABLE counters (commits INTEGER NOT NULL, series INTEGER NOT NULL);"
    "INSERT INTO counters VALUES (0, 0);"
    "CREATE TABLE worlds (id TEXT PRIMARY KEY, head BLOB NOT NULL, checksum INTEGER NOT NULL);"
    "CREATE TABLE chunks (series INTEGER, position INTEGER, checksum INTEGER NOT NULL,"
    "                     bytes BLOB NOT NULL, PRIMARY KEY (series, position));"
    "CREATE TABLE garbage (series INTEGER PRIMARY KEY, below INTEGER NOT NULL);";

/* An exclusive lock needs no shared-memory file. Debian would overwrite what is deleted. */
static const char settings[] = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL;"
                               "PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY;"
                               "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON;"
                               "PRAGMA journal_size_limit = 4194304;";

typedef struct {
    const char *sql;
    sqlite3_stmt *statement;
} Prepared;

struct Database {
    const Folder *folder;
    sqlite3 *sqlite;
    ARRAY(Prepared) prepared;
    sqlite3_stmt *current;
    RailError fault; /* its reason is RAIL_OK until something fails */
    uint64_t commits;
    int witness; /* -1 until the first commit */
};

bool database_ok(const Database *database) {
    return database->fault.reason == RAIL_OK;
}

bool database_damaged(Database *database, const char *format, ...) {
    if (!database_ok(database)) return false;
    char cause[sizeof database->fault.message];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    return folder_fail(database->folder, &database->fault, "is damaged: %s", cause);
}

/* Call it straight after SQLite, while errno is still what made it fail. */
static bool check(Database *database, int code) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return true;
    if (!database_ok(database)) return false;
    int number = errno ? errno : EIO;
    const Folder *folder = database->folder;
    const char *cause = sqlite3_errmsg(database->sqlite);
    switch (code) {
    case SQLITE_FULL: folder_describe_write(folder, &database->fault, ENOSPC); break;
    case SQLITE_READONLY: folder_describe_write(folder, &database->fault, EACCES); break;
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN: folder_describe_write(folder, &database->fault, number); break;
    case SQLITE_NOMEM:
        folder_describe(folder, &database->fault, "cannot be used: %s", cause);
        break;
    case SQLITE_BUSY: folder_describe(folder, &database->fault, "is in use: %s", cause); break;
    default: database_damaged(database, DATABASE_FILE ": %s", cause);
    }
    return false;
}

static void end_query(Database *database) {
    sqlite3_reset(database->current);
    database->current = NULL;
}

static sqlite3_stmt *prepare(Database *database, const char *sql) {
    ARRAY_EACH (const Prepared, known, &database->prepared) {
        if (known->sql == sql) return known->statement;
    }
    sqlite3_stmt *statement;
    if (!check(database, sqlite3_prepare_v2(database->sqlite, sql, -1, &statement, NULL))) {
        return NULL;
    }
    ARRAY_PUSH(&database->prepared, (Prepared){sql, statement});
    return statement;
}

sqlite3_stmt *database_next_row(Database *database) {
    if (database->current == NULL || !database_ok(database)) return NULL;
    errno = 0;
    int code = sqlite3_step(database->current);
    if (code == SQLITE_ROW) return database->current;
    check(database, code);
    end_query(database);
    return NULL;
}

sqlite3_stmt *database_query(Database *database, const char *sql, const char *types, ...) {
    end_query(database);
    sqlite3_stmt *statement = database_ok(database) ? prepare(database, sql) : NULL;
    if (statement == NULL) return NULL;
    va_list values;
    va_start(values, types);
    for (int i = 1; *types; types++, i++) {
        if (*types == 'i') {
            sqlite3_bind_int64(statement, i, (sqlite3_int64)va_arg(values, uint64_t));
        } else if (*types == 't') {
            sqlite3_bind_text(statement, i, va_arg(values, const char *), -1, SQLITE_STATIC);
        } else {
            const Buffer *blob = va_arg(values, const Buffer *);
            sqlite3_bind_blob64(statement, i, blob->bytes, blob->length, SQLITE_STATIC);
        }
    }
    va_end(values);
    database->current = statement;
    return database_next_row(database);
}

uint64_t database_number(Database *database, const char *sql) {
    sqlite3_stmt *row = database_query(database, sql, "");
    return row ? (uint64_t)sqlite3_column_int64(row, 0) : 0;
}

bool database_finish_reading(Database *database, RailError *error) {
    end_query(database);
    bool sound = database_ok(database);
    if (!sound) *error = database->fault;
    database->fault.reason = RAIL_OK;
    return sound;
}

/* Transactions */

static void write_witness(Database *database) {
    if (database->witness < 0) {
        database->witness = openat(database->folder->descriptor, WITNESS_FILE,
                                   O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    }
    char text[WITNESS_BYTES + 1];
    snprintf(text, sizeof text, "%020" PRIu64 "\n", database->commits);
    /* If this fails the witness stays behind, which is safe. */
    (void)!pwrite(database->witness, text, WITNESS_BYTES, 0);
}

void database_begin(Database *database) {
    database_query(database, "BEGIN IMMEDIATE", "");
}

bool database_commit(Database *database, RailError *error) {
    database_query(database, "UPDATE counters SET commits = ?", "i", database->commits + 1);
    database_query(database, "COMMIT", "");
    if (!database_finish_reading(database, error)) {
        sqlite3_exec(database->sqlite, "ROLLBACK", NULL, NULL, NULL);
        return false;
    }
    database->commits++;
    write_witness(database);
    sqlite3_db_config(database->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return true;
}

void database_mark_format(Database *database) {
    _Static_assert(STORAGE_FORMAT == 2, "a pragma takes no parameters");
    database_query(database, "PRAGMA user_version = 2", "");
}

void database_empty_log(Database *database) {
    sqlite3_wal_checkpoint_v2(database->sqlite, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
}

/* Opening */

/* The file is made in memory and appears whole, so one that is empty or cut short is damage. */
static bool create(Database *database) {
    enum { WRITE_VERSION_AT = 18, READ_VERSION_AT = 19, WAL_VERSION = 2 };
    char marks[80];
    snprintf(marks, sizeof marks, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             APPLICATION_ID, STORAGE_FORMAT);
    sqlite3 *draft;
    sqlite3_open(":memory:", &draft);
    sqlite3_exec(draft, schema, NULL, NULL, NULL);
    sqlite3_exec(draft, marks, NULL, NULL, NULL);
    sqlite3_int64 size;
    unsigned char *bytes = sqlite3_serialize(draft, "main", &size, 0);
    sqlite3_close(draft);
    if (bytes == NULL) memory_exhausted((size_t)size);
    bytes[WRITE_VERSION_AT] = bytes[READ_VERSION_AT] = WAL_VERSION;
    bool made =
        folder_write(database->folder, DATABASE_FILE, bytes, (size_t)size, &database->fault);
    sqlite3_free(bytes);
    return made;
}

/* The number of bytes read, or -1 with errno. */
static ssize_t read_start(const Folder *folder, const char *name, void *bytes, size_t length) {
    int file = openat(folder->descriptor, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return -1;
    ssize_t got = read(file, bytes, length);
    close(file);
    return got;
}

static uint32_t big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool check_format(Database *database, uint64_t format) {
    if (format == 0) return database_damaged(database, DATABASE_FILE " names no format");
    if (format <= STORAGE_FORMAT || !database_ok(database)) return database_ok(database);
    return folder_fail(database->folder, &database->fault,
                       "has format %" PRIu64 ", which is newer than this server's (%d); run a "
                       "newer server",
                       format, STORAGE_FORMAT);
}

/* Before SQLite sees the file, since it may tidy up even one that it cannot read. */
static bool check_header(Database *database) {
    uint8_t header[HEADER_BYTES];
    ssize_t got = read_start(database->folder, DATABASE_FILE, header, sizeof header);
    if (got < 0) {
        return folder_fail(database->folder, &database->fault, "cannot be read: %s: %s",
                           DATABASE_FILE, strerror(errno));
    }
    if (got < HEADER_BYTES || memcmp(header, "SQLite format 3", 16) != 0 ||
        big_endian(header + APPLICATION_ID_AT) != APPLICATION_ID) {
        return database_damaged(database, DATABASE_FILE " is not a Switchback database");
    }
    return check_format(database, big_endian(header + USER_VERSION_AT));
}

static uint64_t read_witness(const Folder *folder) {
    char text[WITNESS_BYTES + 1] = "";
    bool whole = read_start(folder, WITNESS_FILE, text, WITNESS_BYTES) == WITNESS_BYTES;
    return whole ? strtoull(text, NULL, 10) : 0;
}

bool database_exists(const Folder *folder) {
    return folder_has(folder, DATABASE_FILE) || folder_has(folder, LOG_FILE) ||
           folder_has(folder, WITNESS_FILE);
}

static bool find_or_create(Database *database) {
    const Folder *folder = database->folder;
    if (folder_has(folder, DATABASE_FILE)) return check_header(database);
    if (database_exists(folder)) {
        return database_damaged(database,
                                DATABASE_FILE " is missing; to start afresh, empty the folder");
    }
    return create(database);
}

static bool connect_to_file(Database *database) {
    char path[PATH_MAX];
    folder_join(database->folder, DATABASE_FILE, path);
    int had_log = folder_has(database->folder, LOG_FILE);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (!check(database, sqlite3_open_v2(path, &database->sqlite, flags, NULL))) return false;
    /* Closing must not fold a log into a file that proves to be damaged. */
    sqlite3_db_config(database->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log, NULL);
    return check(database, sqlite3_exec(database->sqlite, settings, NULL, NULL, NULL));
}

static bool check_contents(Database *database) {
    if (!check_format(database, database_number(database, "PRAGMA user_version"))) return false;
    sqlite3_stmt *row = database_query(database, "PRAGMA integrity_check(1)", "");
    const char *verdict = row ? (const char *)sqlite3_column_text(row, 0) : NULL;
    if (verdict == NULL || strcmp(verdict, "ok") != 0) {
        return database_damaged(database, DATABASE_FILE " fails SQLite's integrity check");
    }
    database->commits = database_number(database, "SELECT commits FROM counters");
    uint64_t witnessed = read_witness(database->folder);
    return witnessed <= database->commits ||
           database_damaged(database,
                            "its last %" PRIu64 " commits are missing from " LOG_FILE "; to start "
                            "from what remains, delete the file \"" WITNESS_FILE "\"",
                            witnessed - database->commits);
}

Database *database_open(const Folder *folder, RailError *error) {
    Database *database = memory_new(1, sizeof *database);
    *database = (Database){.folder = folder, .witness = -1};
    if (find_or_create(database) && connect_to_file(database)) check_contents(database);
    if (database_finish_reading(database, error)) return database;
    database_close(database);
    return NULL;
}

void database_close(Database *database) {
    if (database == NULL) return;
    ARRAY_EACH (Prepared, known, &database->prepared) sqlite3_finalize(known->statement);
    ARRAY_FREE(&database->prepared);
    sqlite3_close(database->sqlite);
    if (database->witness >= 0) close(database->witness);
    free(database);
}
