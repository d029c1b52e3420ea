/* Metrics and their figures, as pages show them. A view is the JSON value that a template is given;
 * the functions of this folder return new references. */
#ifndef PUBLISH_VIEWS_FIGURE_H
#define PUBLISH_VIEWS_FIGURE_H
#include "daemon/analysis/figures/result.h"
#include "daemon/analysis/number_text.h"

/* Whether it runs from 0 to 1. */
bool metric_is_share(const struct metric_info *metric);

/* "0.420", "4.2%" or "12.5", as suits the metric. */
struct number_text value_text(enum metric metric, double value);

/* "0.420" and "0.310–0.532", of a measured estimate. */
struct figure_text {
    struct number_text value;
    char range[2 * sizeof(struct number_text)];
};
struct figure_text figure_text(enum metric metric, const struct estimate *estimate);
/* "+0.031" and "−0.010 to +0.072", of a measured difference. */
struct figure_text figure_text_of_change(enum metric metric, const struct estimate *change);

/* {value, range} as text, with `unit`, `tasks` and, from 0 to 1, the estimate as `bar` and its
 * tenth as `heat`. It is null when unmeasured. */
json_t *figure_view(enum metric metric, const struct estimate *estimate);
/* The same for one of a table of metrics. */
json_t *figure_in(const struct estimate metrics[METRIC_COUNT], enum metric metric);
/* {name, title, explanation, needs, unit, lower_is_better} */
json_t *metric_view(enum metric metric);

/* Text in which each metric links to its definition: [{text, metric}] for web/parts/linked.html. */

/* The titles of the set, with commas between them. */
json_t *linked_titles(const struct metric_set *set);
/* Text that calls metrics by their public names. NULL is empty. */
json_t *linked_text(const char *text);
/* The same with a capital and a full stop. */
json_t *linked_sentence(const char *phrase);
#endif
