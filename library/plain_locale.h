/* A game may set a locale in which printf and strtod take a comma for the decimal point. Between
 * entering and leaving, the calling thread has the "C" locale instead. */
#pragma once

typedef struct PlainLocale PlainLocale;

PlainLocale *plain_locale_create(void);
void plain_locale_destroy(PlainLocale *locale);
void plain_locale_enter(PlainLocale *locale);
void plain_locale_leave(PlainLocale *locale);
