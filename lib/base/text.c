/* Formatting under the C locale, for this thread alone. */
#include "base/text.h"
#include <locale.h>
#include <stdio.h>
#include <string.h>

size_t ortis_vformat_into(char *buffer, size_t size, const char *format, va_list arguments)
{
    /* The C locale is a static object in glibc and musl, so this neither allocates nor fails. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), hosts = uselocale(plain);
    int length = vsnprintf(buffer, size, format, arguments);
    uselocale(hosts);
    if (plain)
        freelocale(plain);
    return length < 0 ? 0 : (size_t)length;
}

size_t ortis_format_into(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = ortis_vformat_into(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

char *ortis_try_vformat(ortis_scope *scope, const char *format, va_list arguments)
{
    if (!format) {
        ortis_report(scope, ORTIS_ERROR_ARGUMENT, NULL, "a format is NULL");
        return NULL;
    }
    char start[256];
    va_list again;
    va_copy(again, arguments);
    size_t size = ortis_vformat_into(start, sizeof start, format, arguments) + 1;
    char *text =
        size <= sizeof start ? ortis_try_copy(scope, start, size, 1) : ortis_try_alloc(scope, size, 1);
    if (text && size > sizeof start)
        ortis_vformat_into(text, size, format, again);
    va_end(again);
    return text;
}

char *ortis_try_format(ortis_scope *scope, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = ortis_try_vformat(scope, format, arguments);
    va_end(arguments);
    return text;
}

char *ortis_format(ortis_scope *scope, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = ortis_try_vformat(scope, format, arguments);
    va_end(arguments);
    ortis_check(scope);
    return text;
}

bool ortis_is_name(const char *text)
{
    if (!text)
        return false;
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return length > 0 && length <= ORTIS_MAX_NAME && text[length] == '\0';
}
