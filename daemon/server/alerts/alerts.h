/* Tells each receiver of each stored event, until it has taken it. */
#ifndef SERVER_ALERTS_ALERTS_H
#define SERVER_ALERTS_ALERTS_H
#include "daemon/server/background.h"

background_body alerts_deliver;
#endif
