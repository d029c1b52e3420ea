/* Finds room for names beside a chart's marks, so that none covers a mark or another name. */
#ifndef PUBLISH_LABELS_H
#define PUBLISH_LABELS_H
#include "daemon/base/json.h"

/* The least widths, in pixels, at which web/styles/charts.css shows each of two layouts. */
enum { PLOT_NARROW = 260, PLOT_WIDE = 440 };

struct labels;

struct labels *labels_new(void);
void labels_free(struct labels *labels);

/* A mark, in percentages from the top left. Earlier ones choose first. Either text may be NULL. */
void labels_add(struct labels *labels, double x, double y, const char *label, const char *mark);

/* A new [{x, y, dx, dy, anchor, text}] of those that fit a plot of this width. */
json_t *labels_place(const struct labels *labels, double width);
#endif
