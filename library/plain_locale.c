#include "library/plain_locale.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "core/base/memory.h"

#ifdef _WIN32

struct PlainLocale {
    char *hosts; /* NULL if the host's locale needs no change */
    int hosts_mode;
};

PlainLocale *plain_locale_create(void) {
    return memory_new(1, sizeof(PlainLocale));
}

void plain_locale_destroy(PlainLocale *locale) {
    free(locale);
}

void plain_locale_enter(PlainLocale *locale) {
    if (strcmp(localeconv()->decimal_point, ".") == 0) return;
    const char *name = setlocale(LC_NUMERIC, NULL);
    locale->hosts = memory_copy(name, strlen(name) + 1, 1);
    locale->hosts_mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    setlocale(LC_NUMERIC, "C");
}

void plain_locale_leave(PlainLocale *locale) {
    if (locale->hosts == NULL) return;
    setlocale(LC_NUMERIC, locale->hosts);
    if (locale->hosts_mode != -1) _configthreadlocale(locale->hosts_mode);
    free(locale->hosts);
    locale->hosts = NULL;
}

#else

struct PlainLocale {
    locale_t plain, hosts;
};

PlainLocale *plain_locale_create(void) {
    PlainLocale *locale = memory_new(1, sizeof *locale);
    locale->plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (locale->plain == (locale_t)0) memory_exhausted(sizeof *locale);
    return locale;
}

void plain_locale_destroy(PlainLocale *locale) {
    freelocale(locale->plain);
    free(locale);
}

void plain_locale_enter(PlainLocale *locale) {
    locale->hosts = uselocale(locale->plain);
}

void plain_locale_leave(PlainLocale *locale) {
    uselocale(locale->hosts);
}

#endif
