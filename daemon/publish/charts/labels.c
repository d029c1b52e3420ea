#include "daemon/publish/charts/labels.h"

#include <glib.h>

#include "daemon/base/text.h"

/* Pixels. A letter's width is that of a broad font, so that any font fits. */
enum { PLOT_HEIGHT = 250, LINE_HEIGHT = 12, MARK_RADIUS = 5, GAP = 7 };
static const double LETTER_WIDTH = 6.5;

enum { MOST_LABELS = 30, MOST_LETTERS = 26 };

struct spot {
    double x, y;
    char *label, *mark;
};

struct labels {
    GArray *spots;
    size_t named;
};

struct box {
    double left, top, right, bottom;
};

static const struct side {
    const char *anchor;
    double lead; /* the share of the text that lies left of its anchor */
    int dx, dy;  /* from the mark to the middle of the line */
} sides[] = {
    {"start", 0, GAP, -GAP}, {"end", 1, -GAP, -GAP}, {"start", 0, GAP, GAP},
    {"end", 1, -GAP, GAP},   {"start", 0, GAP, 0},   {"end", 1, -GAP, 0},
    {"middle", 0.5, 0, -12}, {"middle", 0.5, 0, 12},
};

static void spot_clear(void *pointer)
{
    struct spot *spot = pointer;
    g_free(spot->label);
    g_free(spot->mark);
}

struct labels *labels_new(void)
{
    struct labels *labels = g_new0(struct labels, 1);
    labels->spots = g_array_new(FALSE, FALSE, sizeof(struct spot));
    g_array_set_clear_func(labels->spots, spot_clear);
    return labels;
}

void labels_free(struct labels *labels)
{
    g_array_unref(labels->spots);
    g_free(labels);
}

/* Names tend to differ at their ends, so the middle goes. */
static char *shortened(const char *text)
{
    long letters = g_utf8_strlen(text, -1), head = MOST_LETTERS / 3;
    if (letters <= MOST_LETTERS)
        return g_strdup(text);
    g_autofree char *start = g_utf8_substring(text, 0, head);
    return g_strconcat(start, "\u2026",
                       g_utf8_offset_to_pointer(text, letters - (MOST_LETTERS - head - 1)), NULL);
}

void labels_add(struct labels *labels, double x, double y, const char *label, const char *mark)
{
    struct spot spot = {x, y};
    if (label && labels->named++ < MOST_LABELS) {
        spot.label = shortened(label);
        spot.mark = g_strdup(mark);
    }
    g_array_append_val(labels->spots, spot);
}

static bool is_free(const GArray *taken, struct box box, double width)
{
    if (box.left < 0 || box.right > width + GAP || box.top < -GAP || box.bottom > PLOT_HEIGHT)
        return false;
    for (size_t i = 0; i < taken->len; i++) {
        const struct box *other = &g_array_index(taken, struct box, i);
        if (box.left < other->right && other->left < box.right && box.top < other->bottom &&
            other->top < box.bottom)
            return false;
    }
    return true;
}

static json_t *place_text(GArray *taken, const struct spot *spot, const char *text, double width)
{
    double length = text ? (double)text_width(text) * LETTER_WIDTH : 0;
    for (const struct side *side = sides; text && side < sides + G_N_ELEMENTS(sides); side++) {
        double left = spot->x * width / 100 + side->dx - side->lead * length;
        double middle = spot->y * PLOT_HEIGHT / 100 + side->dy;
        struct box box = {left - 1, middle - LINE_HEIGHT / 2.0, left + length + 1,
                          middle + LINE_HEIGHT / 2.0};
        if (!is_free(taken, box, width))
            continue;
        g_array_append_val(taken, box);
        return json_pack("{sf sf si si ss ss}", "x", spot->x, "y", spot->y, "dx", side->dx, "dy",
                         side->dy + LINE_HEIGHT / 3, "anchor", side->anchor, "text", text);
    }
    return NULL;
}

/* Returns how many got no text at all. */
static size_t place_all(const struct labels *labels, double width, size_t in_full, json_t *placed)
{
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(struct box));
    for (size_t i = 0; i < labels->spots->len; i++) {
        const struct spot *spot = &g_array_index(labels->spots, struct spot, i);
        double x = spot->x * width / 100, y = spot->y * PLOT_HEIGHT / 100;
        struct box box = {x - MARK_RADIUS, y - MARK_RADIUS, x + MARK_RADIUS, y + MARK_RADIUS};
        g_array_append_val(taken, box);
    }
    size_t bare = 0, seen = 0;
    for (size_t i = 0; i < labels->spots->len; i++) {
        const struct spot *spot = &g_array_index(labels->spots, struct spot, i);
        if (!spot->label)
            continue;
        json_t *text =
            seen++ < in_full || !spot->mark ? place_text(taken, spot, spot->label, width) : NULL;
        text = text ? text : place_text(taken, spot, spot->mark, width);
        bare += !text;
        json_array_append_new(placed, text);
    }
    return bare;
}

/* Writes as many names in full as it can without leaving more marks bare. */
json_t *labels_place(const struct labels *labels, double width)
{
    json_t *best = json_array();
    size_t least_bare = labels->named ? place_all(labels, width, 0, best) : 0;
    for (size_t in_full = MIN(labels->named, MOST_LABELS); in_full > 0; in_full /= 2) {
        json_t *placed = json_array();
        if (place_all(labels, width, in_full, placed) <= least_bare) {
            json_decref(best);
            return placed;
        }
        json_decref(placed);
    }
    return best;
}
