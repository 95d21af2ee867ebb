#include "server/net/sniff.h"

#include <ctype.h>
#include <string.h>

#include "core/base/array.h"

enum { TLS_HANDSHAKE_RECORD = 0x16, LONGEST_METHOD = 20 };

static Sniffed sniff_target(const char *bytes, size_t length) {
    static const char *const starts[] = {"/", "* ", "http://", "https://"};
    Sniffed verdict = SNIFF_LINES;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        size_t whole = strlen(starts[i]);
        if (memcmp(bytes, starts[i], length < whole ? length : whole) != 0) continue;
        if (length >= whole) return SNIFF_HTTP;
        verdict = SNIFF_NEED_MORE;
    }
    return verdict;
}

/* Whatever a browser can send must be HTTP here, or a web page could slip JSON lines past the
 * Origin check in a request's body. Other text is a JSON line, which gets a parse error. */
Sniffed sniff(const char *bytes, size_t length) {
    if (length > 0 && bytes[0] == TLS_HANDSHAKE_RECORD) return SNIFF_TLS;
    size_t letters = 0;
    while (letters < length && letters <= LONGEST_METHOD &&
           isalpha((unsigned char)bytes[letters])) {
        letters++;
    }
    if (letters > LONGEST_METHOD) return SNIFF_LINES;
    if (letters == length) return SNIFF_NEED_MORE;
    if (letters == 0 || bytes[letters] != ' ') return SNIFF_LINES;
    return sniff_target(bytes + letters + 1, length - letters - 1);
}
