/* Exposure in its public JSON form. */
#ifndef PUBLISH_DATA_DESCRIBE_EXPOSURE_H
#define PUBLISH_DATA_DESCRIBE_EXPOSURE_H
#include "daemon/analysis/figures/exposure.h"

/* A new object {cutoff, before, after, difference, within_tag, against_controls, codec, notes...}.
 */
json_t *describe_exposure(const struct exposure *exposure);
#endif
