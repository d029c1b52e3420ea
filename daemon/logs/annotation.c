#include "daemon/logs/annotation.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { LONGEST_ANNOTATOR = 100 };

struct annotation annotation_empty(void)
{
    return (struct annotation){
        .run = {.trial = RUN_NO_TRIAL, .score = NAN, .confidence = NAN, .finished_at = RUN_NO_TIME},
    };
}

bool annotator_check_name(const char *name, struct error *err)
{
    size_t length = strlen(name);

    if (!length || length > LONGEST_ANNOTATOR || !g_utf8_validate(name, -1, NULL))
        return error_set(err, ERR_USAGE, "expected a name of 1 to %d bytes of UTF-8",
                         LONGEST_ANNOTATOR);
    if (strpbrk(name, ",\n") || g_ascii_isspace(name[0]) || g_ascii_isspace(name[length - 1]))
        return error_set(err, ERR_USAGE,
                         "the name must be one line, with no comma and no space around it");
    if (g_ascii_strcasecmp(name, ANNOTATOR_LOG) == 0)
        return error_set(err, ERR_USAGE, "the name '%s' stands for the harness's own log", name);
    return true;
}
