/* An HTTP server that stands in for a model's API. It passes every request to its upstream, and
 * those that call a model through model_calls.h. It belongs to its loop's thread. */
#ifndef RUNNER_PROXY_PROXY_H
#define RUNNER_PROXY_PROXY_H
#include "daemon/runner/proxy/model_calls.h"
#include "daemon/runner/proxy/upstream.h"

enum { PROXY_MAX_REQUEST_MIB = 64 };

struct proxy;

/* Borrows the upstream and the calls. `keys`, unless NULL, is a set that gains each key that a
 * client sends, so that its owner can keep them out of what it stores. */
struct proxy *proxy_new(struct event_base *base, const char *address, struct upstream *upstream,
                        struct model_calls *calls, GHashTable *keys, struct error *err);
/* Cancels the requests that are under way. */
void proxy_free(struct proxy *proxy);

/* "http://HOST:PORT" */
const char *proxy_url(const struct proxy *proxy);
bool proxy_is_on_loopback(const struct proxy *proxy);

/* Points the clients of a child process at the proxy. It takes and returns the environment, as
 * g_environ_setenv does. */
char **proxy_set_environment(const struct proxy *proxy, char **environment);
#endif
