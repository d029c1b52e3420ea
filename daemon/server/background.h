/* A thread that does one recurring job, and that can be handed a new config or told to stop. */
#ifndef SERVER_BACKGROUND_H
#define SERVER_BACKGROUND_H
#include "daemon/server/server_stats.h"
#include "daemon/store/store.h"

struct chore;
typedef void chore_body(struct chore *chore, struct store *store, struct vitals *vitals);

/* For the chore's owner. Configs are copied. chore_stop waits for the body to return. */
struct chore *chore_start(chore_body *body, struct store *store, struct vitals *vitals,
                          const json_t *config);
void chore_configure(struct chore *chore, const json_t *config);
void chore_stop(struct chore *chore);

/* For the body. Replaces *config, and returns true, if there is a newer one; there is at first. */
bool chore_take_config(struct chore *chore, json_t **config);
/* Sleeps until a monotonic time, a new config, or input on fd (-1 for none). False means stop. */
bool chore_wait(struct chore *chore, gint64 until, int fd);
bool chore_is_stopping(const struct chore *chore);
#endif
