/* The sentences that a result's card opens with. */
#ifndef PUBLISH_VIEWS_OPENING_H
#define PUBLISH_VIEWS_OPENING_H
#include "daemon/analysis/figures/detail.h"
#include "daemon/analysis/figures/diagnosis.h"
#include "daemon/analysis/figures/index.h"

/* The view of web/parts/card-opening.html. */
json_t *opening_of(const struct benchmark *benchmark, const struct result *result,
                   const struct result_detail *detail, const struct failures *failures);
#endif
