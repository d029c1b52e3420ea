#include "metrics/tally.h"

#include <gsl/gsl_cblas.h>

#include "metrics/seed.h"

struct tally {
    struct bootstrap *bootstrap;
    size_t tasks, units;
    size_t *unit_of;
    uint64_t *seeds; /* by unit */
    GArray *columns; /* [column][unit] */
    GArray *hashes;  /* by column */
    double *draft;   /* the column being added */
    double *sums;    /* [column][length] */
    size_t length;
};

static size_t add_unit(struct tally *tally, const char *name, bool is_group)
{
    if (tally->bootstrap != NULL)
        tally->seeds[tally->units] = bootstrap_unit(tally->bootstrap, name, is_group);
    return tally->units++;
}

static size_t find_unit(struct tally *tally, GHashTable *groups, const struct scope_task *task)
{
    if (task->group == NULL)
        return add_unit(tally, task->task->name, false);
    const size_t *known = g_hash_table_lookup(groups, task->group);
    return known != NULL ? *known : add_unit(tally, task->group, true);
}

struct tally *tally_new(const struct scope *scope, struct bootstrap *bootstrap)
{
    struct tally *tally = g_new(struct tally, 1);
    *tally = (struct tally){
        .bootstrap = bootstrap,
        .tasks = scope->count,
        .unit_of = g_new(size_t, scope->count),
        .seeds = g_new(uint64_t, scope->count),
        .columns = g_array_new(false, false, sizeof(double)),
        .hashes = g_array_new(false, false, sizeof(uint64_t)),
        .draft = g_new(double, scope->count + 1),
        .length = bootstrap != NULL ? bootstrap_blocks(bootstrap) * BLOCK : 1,
    };
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t t = 0; t < scope->count; t++) {
        tally->unit_of[t] = find_unit(tally, groups, &scope->tasks[t]);
        if (scope->tasks[t].group != NULL)
            g_hash_table_insert(groups, (void *)scope->tasks[t].group, &tally->unit_of[t]);
    }
    return tally;
}

void tally_free(struct tally *tally)
{
    g_free(tally->unit_of);
    g_free(tally->seeds);
    g_array_unref(tally->columns);
    g_array_unref(tally->hashes);
    g_free(tally->draft);
    g_free(tally->sums);
    g_free(tally);
}

size_t tally_unit_of(const struct tally *tally, size_t task)
{
    return tally->unit_of[task];
}

static const double *column_at(const struct tally *tally, size_t column)
{
    return &g_array_index(tally->columns, double, column * tally->units);
}

static size_t add_draft(struct tally *tally)
{
    size_t size = tally->units * sizeof(double);
    uint64_t hash = XXH3_64bits(tally->draft, size);
    for (size_t column = 0; column < tally->hashes->len; column++) {
        if (g_array_index(tally->hashes, uint64_t, column) == hash &&
            (size == 0 || memcmp(column_at(tally, column), tally->draft, size) == 0))
            return column;
    }
    g_array_append_vals(tally->columns, tally->draft, tally->units);
    g_array_append_val(tally->hashes, hash);
    return tally->hashes->len - 1;
}

static double number_of(const double *first, size_t stride, size_t task)
{
    return *(const double *)((const char *)first + task * stride);
}

size_t tally_add_column(struct tally *tally, const double *first, size_t stride)
{
    memset(tally->draft, 0, tally->units * sizeof(double));
    for (size_t t = 0; t < tally->tasks; t++)
        tally->draft[tally->unit_of[t]] += number_of(first, stride, t);
    return add_draft(tally);
}

struct informants tally_add_informants(struct tally *tally, const double *first, size_t stride)
{
    memset(tally->draft, 0, tally->units * sizeof(double));
    for (size_t t = 0; t < tally->tasks; t++)
        tally->draft[tally->unit_of[t]] += number_of(first, stride, t) > 0;
    double tasks = 0, squares = 0, units = 0;
    for (size_t u = 0; u < tally->units; u++) {
        tasks += tally->draft[u];
        squares += tally->draft[u] * tally->draft[u];
        units += tally->draft[u] > 0;
    }
    double effective = units > 0 ? tasks * tasks / squares : 0;
    for (size_t u = 0; u < tally->units; u++)
        tally->draft[u] = tally->draft[u] > 0 ? effective / units : 0;
    return (struct informants){(size_t)tasks, effective, add_draft(tally)};
}

/* Adds to the sums the product for `count` units from `first`.
 * CBLAS is called directly because the linker drops a library that only gsl_blas_dgemm() would use,
 * which leaves GSL's own, seven times slower. */
static void multiply(struct tally *tally, const double *weights, size_t first, size_t count,
                     size_t block)
{
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)tally->hashes->len, BLOCK,
                (int)count, 1, column_at(tally, 0) + first, (int)tally->units, weights, BLOCK, 1,
                tally->sums + block * BLOCK, (int)tally->length);
}

WIDE static void gather_weights(const struct tally *tally, size_t first, size_t count, size_t block,
                                double *out)
{
    for (size_t u = 0; u < count; u++) {
        const float *row = bootstrap_weights(tally->bootstrap, tally->seeds[first + u], block);
#pragma omp simd
        for (size_t r = 0; r < BLOCK; r++)
            out[u * BLOCK + r] = row[r];
    }
}

/* A few units at a time, so that their columns stay in the cache through all the blocks. */
static void sum_replicates(struct tally *tally)
{
    enum { UNITS_AT_ONCE = 256 };
    g_autofree double *weights = g_new(double, (size_t)UNITS_AT_ONCE *BLOCK);
    for (size_t first = 0; first < tally->units; first += UNITS_AT_ONCE) {
        size_t count = MIN(UNITS_AT_ONCE, tally->units - first);
        for (size_t block = 0; block < tally->length / BLOCK; block++) {
            gather_weights(tally, first, count, block, weights);
            multiply(tally, weights, first, count, block);
        }
    }
}

void tally_visit_blocks(const struct tally *tally, tally_visit *visit, void *context)
{
    g_autofree const float **rows = g_new(const float *, tally->units);
    for (size_t block = 0; block < tally->length / BLOCK; block++) {
        for (size_t u = 0; u < tally->units; u++)
            rows[u] = bootstrap_weights(tally->bootstrap, tally->seeds[u], block);
        visit(rows, block, context);
    }
}

void tally_run(struct tally *tally)
{
    tally->sums = g_new0(double, tally->hashes->len * tally->length);
    if (tally->units == 0 || tally->hashes->len == 0)
        return;
    if (tally->bootstrap != NULL)
        sum_replicates(tally);
    /* Estimates are summed here, so that their last digits do not depend on the BLAS. */
    for (size_t column = 0; column < tally->hashes->len; column++) {
        const double *numbers = column_at(tally, column);
        long double sum = 0;
        for (size_t u = 0; u < tally->units; u++)
            sum += numbers[u];
        tally->sums[column * tally->length] = (double)sum;
    }
}

const double *tally_sums(const struct tally *tally, size_t column)
{
    return tally->sums + column * tally->length;
}
