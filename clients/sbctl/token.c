#include <math.h>
#include <time.h>

#include "clients/sbctl/commands.h"
#include "clients/sbctl/report.h"
#include "protocol/method.h"
#include "protocol/token/token.h"

#define DEFAULT_LIFE_SECONDS 3600.0
#define MAX_LIFE_SECONDS (10 * 366 * 86400.0)

static bool copy_id(char *claim, const char *noun, const char *id) {
    if (id == NULL) return true;
    if (!is_valid_id(id)) {
        return report_failure("the %s must be 1 to %d bytes of UTF-8 with no control characters",
                              noun, MAX_ID_BYTES);
    }
    snprintf(claim, MAX_ID_BYTES + 1, "%s", id);
    return true;
}

/* `names` has commas between them, and may be empty. */
static bool read_methods(MethodList *list, const char *names) {
    list->claimed = names != NULL;
    while (names && *names) {
        char name[MAX_ID_BYTES + 1];
        size_t length = strcspn(names, ", ");
        snprintf(name, sizeof name, "%.*s", (int)length, names);
        names += length + strspn(names + length, ", ");
        if (length == 0 || method_list_add(list, name)) continue;
        const char *nearest = method_nearest(name);
        return nearest
                   ? report_failure("no method named \"%s\" (did you mean \"%s\"?)", name, nearest)
                   : report_failure("no method named \"%s\"", name);
    }
    return true;
}

static bool read_claims(const Arguments *arguments, Claims *claims) {
    *claims = (Claims){.role = ROLE_PLAYER};
    const char *role = arguments_get(arguments, "role");
    if (role && !token_role_named(role, &claims->role)) {
        return report_failure("--role must be viewer, player or admin, not \"%s\"", role);
    }
    double life = DEFAULT_LIFE_SECONDS;
    if (!arguments_number(arguments, "expires-in", 1, MAX_LIFE_SECONDS, &life)) return false;
    claims->expires = (double)time(NULL) + ceil(life);
    return copy_id(claims->player, "player", arguments->operands.items[0]) &&
           copy_id(claims->team, "team", arguments_get(arguments, "team")) &&
           copy_id(claims->world, "world", arguments_get(arguments, "world")) &&
           read_methods(&claims->methods, arguments_get(arguments, "methods"));
}

static int mint(const Arguments *arguments) {
    Claims claims;
    if (!read_claims(arguments, &claims)) return EXIT_USAGE;
    const char *path = arguments_get(arguments, "secret-file");
    if (path == NULL) {
        report(
            "token needs --secret-file: the server's, or the file \"secret\" in its data folder");
        return EXIT_USAGE;
    }
    Secret secret;
    RailError error;
    if (!secret_read(&secret, path, &error)) {
        report("%s", error.message);
        return EXIT_FAILURE;
    }
    Buffer token = {0};
    token_sign(&secret, &claims, &token);
    puts(token.bytes);
    buffer_free(&token);
    return EXIT_SUCCESS;
}

static const Option options[] = {
    {"secret-file", "FILE", "the key that the server checks tokens with", "SWITCHBACK_SECRET_FILE"},
    {"role", "ROLE", "viewer, player (the default) or admin", NULL},
    {"team", "ID", "owns what the player builds", NULL},
    {"world", "ID", "confine the token to this world", NULL},
    {"methods", "NAME,NAME", "the only methods that change anything which it may call", NULL},
    {"expires-in", "SECONDS", "default 3600", NULL},
    {0},
};

const Command token_command = {
    .name = "token",
    .operands = "PLAYER",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Sign an access token for a player.",
    .options = options,
    .run = mint,
};
