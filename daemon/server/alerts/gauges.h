/* The current figures, for Prometheus. */
#ifndef SERVER_ALERTS_GAUGES_H
#define SERVER_ALERTS_GAUGES_H
#include "daemon/analysis/figures/index.h"

/* Those of the index's results and of their latest builds, in Prometheus's text format. The caller
 * frees it. */
char *gauges_to_text(PGconn *db, const struct index *index, struct error *err);
#endif
