/* The end of a connection that was refused in mid-request. Closing a socket with unread input
 * resets it, and a client that is still sending would never see the answer; so what it sends is
 * thrown away for a while first. For the event loop's thread. */
#ifndef SERVER_HTTP_LINGERING_CLOSE_H
#define SERVER_HTTP_LINGERING_CLOSE_H
#include <event2/event.h>

enum { FAREWELLS_AT_ONCE = 256 };

struct farewells;

struct farewells *farewells_new(struct event_base *base);
void farewells_free(struct farewells *farewells);

/* Sends the response. The caller may then close its descriptor. */
void farewells_add(struct farewells *farewells, int socket, const char *response);
#endif
