/* The daemon's log: one line for each event, on standard error. Safe on any thread. */
#ifndef SERVER_LOG_H
#define SERVER_LOG_H
#include "daemon/base/json.h"

enum log_level { LOG_INFO, LOG_WARNING, LOG_ERROR };

/* Lines are key=value pairs, or JSON objects. Call it before any thread starts. */
void log_set_up(enum log_level least, bool as_json);
bool log_shows(enum log_level level);

/* Takes fields, a JSON object, or NULL. */
void log_event(enum log_level level, const char *event, json_t *fields);
/* The fields as json_pack describes them. */
#define LOG(level, event, ...) \
    (log_shows(level) ? log_event((level), (event), json_pack(__VA_ARGS__)) : (void)0)

/* A trouble that lasts is logged when it starts or changes, not at each attempt. `last` is the
 * caller's memory of it, NULL at first; a NULL message ends it and frees that. */
void log_trouble(char **last, const char *event, const char *message);

/* A new JSON string of text that need not be UTF-8, such as a path. */
json_t *log_text(const char *text);
#endif
