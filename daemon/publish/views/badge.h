/* The view of web/pages/badge.svg. */
#ifndef PUBLISH_VIEWS_BADGE_H
#define PUBLISH_VIEWS_BADGE_H
#include "daemon/analysis/figures/index.h"

json_t *badge_of(const struct index *index, const struct result *result);
#endif
