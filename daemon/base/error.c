#include "daemon/base/error.h"

#include <errno.h>
#include <glib.h>
#include <stdarg.h>

static void store_message(struct error *err, const char *head, const char *tail)
{
    g_autofree char *whole = tail ? g_strconcat(head, ": ", tail, NULL) : g_strdup(head);
    g_autofree char *valid = g_utf8_make_valid(whole, -1);
    const char *end = NULL;

    g_strlcpy(err->message, valid, sizeof err->message);
    g_utf8_validate(err->message, -1, &end); /* a cut may have split a character */
    err->message[end - err->message] = '\0';
}

bool(error_set)(struct error *err, enum error_kind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);

    err->kind = kind;
    store_message(err, text, NULL);
    return false;
}

bool(error_wrap)(struct error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *place = g_strdup_vprintf(format, args);
    va_end(args);

    store_message(err, place, err->message);
    return false;
}

bool(error_errno)(struct error *err, const char *format, ...)
{
    const char *cause = g_strerror(errno);
    va_list args;
    va_start(args, format);
    g_autofree char *what = g_strdup_vprintf(format, args);
    va_end(args);

    err->kind = ERR_SYSTEM;
    store_message(err, what, cause);
    return false;
}
