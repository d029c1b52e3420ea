/* The signs of exposure on a card. */
#ifndef PUBLISH_VIEWS_EXPOSURE_H
#define PUBLISH_VIEWS_EXPOSURE_H
#include "daemon/analysis/figures/exposure.h"

/* {rows, notes, model, warning}, or NULL for no exposure. The warning is one sentence, and is there
 * only when a figure points to exposure. */
json_t *exposure_view(const struct exposure *exposure);
#endif
