/* The end of a connection that was refused in mid-request. Closing a socket with unread input
 * resets it, and a client that is still sending would never see the answer; so what it sends is
 * thrown away for a while first. For the event loop's thread. */
#ifndef SERVER_HTTP_LINGERING_CLOSE_H
#define SERVER_HTTP_LINGERING_CLOSE_H
#include <event2/event.h>

enum { LINGERING_CLOSES_AT_ONCE = 256 };

struct lingering_closes;

struct lingering_closes *lingering_closes_new(struct event_base *base);
void lingering_closes_free(struct lingering_closes *lingering);

/* Sends the response. The caller may close its descriptor at once, or when the socket has been
 * shut down. */
void lingering_closes_add(struct lingering_closes *lingering, int socket, const char *response);
#endif
