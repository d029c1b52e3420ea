/* The daemon: an event loop for HTTP, with threads for all that can wait or take long. */
#ifndef SERVER_SERVER_H
#define SERVER_SERVER_H
#include "daemon/store/store.h"

/* Gives the config as it now stands, with the command line applied; a new reference. */
typedef json_t *config_loader(void *context, struct error *err);

struct server;

/* Loads the config, takes the port and catches the signals, but answers nothing yet. */
struct server *server_new(config_loader *load, void *context, struct error *err);
void server_free(struct server *server);

/* Serves until SIGTERM or SIGINT, and then drains. It fails only at the start. */
bool server_run(struct server *server, struct store *store, struct error *err) MUST_CHECK;
#endif
