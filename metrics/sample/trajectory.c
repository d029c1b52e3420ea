#include "metrics/sample/trajectory.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { STRIP = 64 };

/* The arrays indexed by action are all zero between calls. */
struct comparer {
    uint64_t *matches;
    uint32_t *count_a, *count_b;
    GByteArray *steps;
};

struct comparer *comparer_new(size_t alphabet_size)
{
    struct comparer *comparer = g_new(struct comparer, 1);
    comparer->matches = g_new0(uint64_t, alphabet_size);
    comparer->count_a = g_new0(uint32_t, alphabet_size);
    comparer->count_b = g_new0(uint32_t, alphabet_size);
    comparer->steps = g_byte_array_new();
    return comparer;
}

void comparer_free(struct comparer *comparer)
{
    g_free(comparer->matches);
    g_free(comparer->count_a);
    g_free(comparer->count_b);
    g_byte_array_unref(comparer->steps);
    g_free(comparer);
}

/* Only shared actions add to 1 - JSD. They are taken in a's order, as their numbers are arbitrary
 * and the order of a sum shows in its last digit. */
static double distribution_similarity(struct comparer *c, struct trajectory a, struct trajectory b)
{
    for (size_t i = 0; i < a.length; i++)
        c->count_a[a.actions[i]]++;
    for (size_t i = 0; i < b.length; i++)
        c->count_b[b.actions[i]]++;
    double sum = 0;
    for (size_t i = 0; i < a.length; i++) {
        double p = (double)c->count_a[a.actions[i]] * (double)b.length;
        double q = (double)c->count_b[a.actions[i]] * (double)a.length;
        if (p > 0 && q > 0)
            sum += p * log2((p + q) / p) + q * log2((p + q) / q);
        c->count_a[a.actions[i]] = 0;
    }
    for (size_t i = 0; i < b.length; i++)
        c->count_b[b.actions[i]] = 0;
    return sum / (2 * (double)a.length * (double)b.length);
}

enum { STEP_UP = 1, STEP_DOWN = 2 };

/* Myers' bit-vector algorithm on up to 64 rows of the edit table. steps[j] says how the row above
 * the strip changes at column j, and is left saying the same of the strip's last row. */
static void advance_strip(struct comparer *c, const uint32_t *rows, size_t height,
                          struct trajectory columns)
{
    uint8_t *steps = c->steps->data;
    for (size_t i = 0; i < height; i++)
        c->matches[rows[i]] |= UINT64_C(1) << i;
    uint64_t rises = UINT64_MAX, falls = 0;
    for (size_t j = 0; j < columns.length; j++) {
        uint64_t up = steps[j] & STEP_UP, down = steps[j] >> 1;
        uint64_t match = c->matches[columns.actions[j]], vertical = match | falls;
        match |= down;
        uint64_t horizontal = (((match & rises) + rises) ^ rises) | match;
        uint64_t ups = falls | ~(horizontal | rises), downs = rises & horizontal;
        steps[j] = ((ups >> (height - 1)) & 1) | ((downs >> (height - 1)) & 1) << 1;
        ups = ups << 1 | up;
        downs = downs << 1 | down;
        rises = downs | ~(vertical | ups);
        falls = ups & vertical;
    }
    for (size_t i = 0; i < height; i++)
        c->matches[rows[i]] = 0;
}

static size_t edit_distance(struct comparer *c, struct trajectory a, struct trajectory b)
{
    g_byte_array_set_size(c->steps, b.length);
    memset(c->steps->data, STEP_UP, b.length);
    for (size_t row = 0; row < a.length; row += STRIP)
        advance_strip(c, a.actions + row, MIN(STRIP, a.length - row), b);
    size_t distance = a.length;
    for (size_t j = 0; j < b.length; j++)
        distance += (c->steps->data[j] == STEP_UP) - (c->steps->data[j] == STEP_DOWN);
    return distance;
}

struct similarity comparer_pair(struct comparer *comparer, struct trajectory a, struct trajectory b)
{
    if (a.actions == b.actions && a.length == b.length)
        return (struct similarity){1, 1, 1};
    return (struct similarity){
        .distribution = distribution_similarity(comparer, a, b),
        .sequence = 1 - (double)edit_distance(comparer, a, b) / (double)MAX(a.length, b.length),
        .pairs = 1,
    };
}

void comparer_list(struct comparer *comparer, const struct trajectory *list, size_t count,
                   struct similarity *out)
{
    size_t left = TRAJECTORY_MAX_PAIRS;
    for (size_t gap = 1; gap < count && left > 0; gap++) {
        for (size_t i = gap; i < count && left > 0; i++, left--)
            similarity_add(&out[i], comparer_pair(comparer, list[i - gap], list[i]));
    }
}
