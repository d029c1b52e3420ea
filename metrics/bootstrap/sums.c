#include "metrics/bootstrap/sums.h"

#include "metrics/seed.h"

/* A block of so many units' weights fits in the first cache, and so many sums in registers. */
enum { UNITS_AT_ONCE = 56, LANES = 32 };

struct weighted_sums {
    struct bootstrap *bootstrap;
    size_t tasks, units;
    size_t *unit_of;
    uint64_t *seeds;     /* by unit */
    GArray *columns;     /* [column][unit] */
    GArray *hashes;      /* by column */
    double *next_column; /* the column being added */
    double *sums;        /* [column][length] */
    size_t length;
};

static size_t add_unit(struct weighted_sums *weighted, const char *name, bool is_group)
{
    if (weighted->bootstrap != NULL)
        weighted->seeds[weighted->units] = bootstrap_unit(weighted->bootstrap, name, is_group);
    return weighted->units++;
}

static void put_in_group(struct weighted_sums *weighted, GHashTable *groups, size_t task,
                         const char *group)
{
    const size_t *known = g_hash_table_lookup(groups, group);
    weighted->unit_of[task] = known != NULL ? *known : add_unit(weighted, group, true);
    g_hash_table_insert(groups, (void *)group, &weighted->unit_of[task]);
}

static struct weighted_sums *without_units(size_t tasks, struct bootstrap *bootstrap)
{
    struct weighted_sums *weighted = g_new(struct weighted_sums, 1);
    *weighted = (struct weighted_sums){
        .bootstrap = bootstrap,
        .tasks = tasks,
        .unit_of = g_new(size_t, tasks),
        .seeds = g_new(uint64_t, tasks),
        .columns = g_array_new(false, false, sizeof(double)),
        .hashes = g_array_new(false, false, sizeof(uint64_t)),
        .next_column = g_new(double, tasks + 1),
        .length = bootstrap != NULL ? bootstrap_blocks(bootstrap) * BLOCK : 1,
    };
    return weighted;
}

struct weighted_sums *sums_new(const struct selection *selection, struct bootstrap *bootstrap)
{
    struct weighted_sums *weighted = without_units(selection->count, bootstrap);
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t t = 0; t < selection->count; t++) {
        const struct selection_task *task = &selection->tasks[t];
        if (task->group != NULL)
            put_in_group(weighted, groups, t, task->group);
        else
            weighted->unit_of[t] = add_unit(weighted, task->task->name, false);
    }
    return weighted;
}

struct weighted_sums *sums_of_groups(const char *const *groups, size_t count,
                                     struct bootstrap *bootstrap)
{
    struct weighted_sums *weighted = without_units(count, bootstrap);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t t = 0; t < count; t++)
        put_in_group(weighted, known, t, groups[t]);
    return weighted;
}

const struct bootstrap *sums_bootstrap(const struct weighted_sums *weighted)
{
    return weighted->bootstrap;
}

void sums_free(struct weighted_sums *weighted)
{
    g_free(weighted->unit_of);
    g_free(weighted->seeds);
    g_array_unref(weighted->columns);
    g_array_unref(weighted->hashes);
    g_free(weighted->next_column);
    g_free(weighted->sums);
    g_free(weighted);
}

size_t sums_unit_of(const struct weighted_sums *weighted, size_t task)
{
    return weighted->unit_of[task];
}

static const double *column_at(const struct weighted_sums *weighted, size_t column)
{
    return &g_array_index(weighted->columns, double, column * weighted->units);
}

static size_t keep_column(struct weighted_sums *weighted)
{
    size_t size = weighted->units * sizeof(double);
    uint64_t hash = XXH3_64bits(weighted->next_column, size);
    for (size_t column = 0; column < weighted->hashes->len; column++) {
        if (g_array_index(weighted->hashes, uint64_t, column) == hash &&
            (size == 0 || memcmp(column_at(weighted, column), weighted->next_column, size) == 0))
            return column;
    }
    g_array_append_vals(weighted->columns, weighted->next_column, weighted->units);
    g_array_append_val(weighted->hashes, hash);
    return weighted->hashes->len - 1;
}

static double number_of(const double *first, size_t stride, size_t task)
{
    return *(const double *)((const char *)first + task * stride);
}

size_t sums_add_column(struct weighted_sums *weighted, const double *first, size_t stride)
{
    memset(weighted->next_column, 0, weighted->units * sizeof(double));
    for (size_t t = 0; t < weighted->tasks; t++)
        weighted->next_column[weighted->unit_of[t]] += number_of(first, stride, t);
    return keep_column(weighted);
}

struct contributors sums_add_units(struct weighted_sums *weighted, const double *first,
                                   size_t stride)
{
    memset(weighted->next_column, 0, weighted->units * sizeof(double));
    for (size_t t = 0; t < weighted->tasks; t++)
        weighted->next_column[weighted->unit_of[t]] += number_of(first, stride, t) > 0;
    double tasks = 0, squares = 0, units = 0;
    for (size_t u = 0; u < weighted->units; u++) {
        tasks += weighted->next_column[u];
        squares += weighted->next_column[u] * weighted->next_column[u];
        units += weighted->next_column[u] > 0;
    }
    double effective = units > 0 ? tasks * tasks / squares : 0;
    for (size_t u = 0; u < weighted->units; u++)
        weighted->next_column[u] = weighted->next_column[u] > 0 ? effective / units : 0;
    return (struct contributors){(size_t)tasks, effective, keep_column(weighted)};
}

WIDE static void gather_weights(const struct weighted_sums *weighted, size_t first, size_t count,
                                size_t block, double *out)
{
    for (size_t u = 0; u < count; u++) {
        const float *row =
            bootstrap_weights(weighted->bootstrap, weighted->seeds[first + u], block);
#pragma omp simd
        for (size_t r = 0; r < BLOCK; r++)
            out[u * BLOCK + r] = row[r];
    }
}

/* The numbers of one column, for a few units, that are not 0. */
struct nonzeros {
    size_t count;
    uint8_t units[UNITS_AT_ONCE];
    double numbers[UNITS_AT_ONCE];
};

static void find_nonzeros(struct nonzeros *nonzeros, const double *numbers, size_t count)
{
    nonzeros->count = 0;
    for (size_t u = 0; u < count; u++) {
        nonzeros->units[nonzeros->count] = (uint8_t)u;
        nonzeros->numbers[nonzeros->count] = numbers[u];
        nonzeros->count += numbers[u] != 0;
    }
}

WIDE static void add_product(double *out, const struct nonzeros *nonzeros, const double *weights)
{
    double sums[LANES] = {0};
    for (size_t i = 0; i < nonzeros->count; i++) {
        const double *weight = weights + nonzeros->units[i] * BLOCK;
#pragma GCC unroll 32
        for (size_t r = 0; r < LANES; r++)
            sums[r] += nonzeros->numbers[i] * weight[r];
    }
#pragma GCC unroll 32
    for (size_t r = 0; r < LANES; r++)
        out[r] += sums[r];
}

/* The product of the columns and the weights. It is not left to a BLAS, which cannot skip the
 * zeros, and falls back to code four times slower on a processor newer than itself. */
static void sum_replicates(struct weighted_sums *weighted)
{
    size_t columns = weighted->hashes->len;
    g_autofree struct nonzeros *of_column = g_new(struct nonzeros, columns);
    _Alignas(64) double weights[UNITS_AT_ONCE * BLOCK];

    for (size_t first = 0; first < weighted->units; first += UNITS_AT_ONCE) {
        size_t count = MIN(UNITS_AT_ONCE, weighted->units - first);
        for (size_t c = 0; c < columns; c++)
            find_nonzeros(&of_column[c], column_at(weighted, c) + first, count);
        for (size_t block = 0; block < weighted->length / BLOCK; block++) {
            gather_weights(weighted, first, count, block, weights);
            for (size_t c = 0; c < columns; c++) {
                double *sums = weighted->sums + c * weighted->length + block * BLOCK;
                for (size_t lane = 0; lane < BLOCK; lane += LANES)
                    add_product(sums + lane, &of_column[c], weights + lane);
            }
        }
    }
}

void sums_visit_blocks(const struct weighted_sums *weighted, sums_visit *visit, void *context)
{
    g_autofree const float **rows = g_new(const float *, weighted->units);
    for (size_t block = 0; block < weighted->length / BLOCK; block++) {
        for (size_t u = 0; u < weighted->units; u++)
            rows[u] = bootstrap_weights(weighted->bootstrap, weighted->seeds[u], block);
        visit(rows, block, context);
    }
}

void sums_run(struct weighted_sums *weighted)
{
    weighted->sums = g_new0(double, weighted->hashes->len * weighted->length);
    if (weighted->units == 0 || weighted->hashes->len == 0)
        return;
    if (weighted->bootstrap != NULL)
        sum_replicates(weighted);
    /* The estimate, whose weights are all 1, takes the place of the first replicate. */
    for (size_t column = 0; column < weighted->hashes->len; column++) {
        const double *numbers = column_at(weighted, column);
        long double sum = 0;
        for (size_t u = 0; u < weighted->units; u++)
            sum += numbers[u];
        weighted->sums[column * weighted->length] = (double)sum;
    }
}

const double *sums_series(const struct weighted_sums *weighted, size_t column)
{
    return weighted->sums + column * weighted->length;
}
