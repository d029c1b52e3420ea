/* A thread that does one recurring job, and that can be handed a new config or told to stop. */
#ifndef SERVER_BACKGROUND_H
#define SERVER_BACKGROUND_H
#include "daemon/server/server_config.h"
#include "daemon/server/server_stats.h"
#include "daemon/store/store.h"

struct background;
typedef void background_body(struct background *background, struct store *store,
                             struct server_stats *stats);

/* For the background thread's owner. It takes its own reference to a config. background_stop waits
 * for the body to return. */
struct background *background_start(background_body *body, struct store *store,
                                    struct server_stats *stats, struct server_config *config);
void background_configure(struct background *background, struct server_config *config);
void background_stop(struct background *background);

/* For the body. Replaces *config, and returns true, if there is a newer one; there is at first. */
bool background_take_config(struct background *background, struct server_config **config);
/* Sleeps until a monotonic time, a new config, or input on fd (-1 for none). False means stop. */
bool background_wait(struct background *background, gint64 until, int fd);
bool background_is_stopping(const struct background *background);
#endif
