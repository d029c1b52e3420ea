/* An agent's settings: which of them make it the agent it is, and which may be stored. Each
 * function returns a new value, or NULL when nothing is left. Safe on any thread. */
#ifndef LOGS_RECORD_AGENT_SETTINGS_H
#define LOGS_RECORD_AGENT_SETTINGS_H
#include <jansson.h>

/* Without secrets, paths, run ids, end points and the like, and with 1, 1.0 and "1" the same. */
json_t *settings_essential(const json_t *settings);

/* A harness's settings without those for how requests are sent, which a retry often changes, and
 * without what is incidental in JSON that is written as text. It is NULL only for NULL. */
json_t *settings_without_transport(const json_t *settings);

/* Of essential settings, what the allow-list lets through: numbers, booleans, and short text under
 * a known name. */
json_t *settings_storable(const json_t *essential, const char *name);
#endif
