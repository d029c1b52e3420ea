#include "metrics/bootstrap/sums.h"

#include "metrics/seed.h"

/* A block of so many units' weights fits in the first cache, and so many sums in registers. */
enum { UNITS_AT_ONCE = 56, LANES = 32 };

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

/* The numbers of one column, for a few units, that are not 0. */
struct stretch {
    size_t count;
    uint8_t units[UNITS_AT_ONCE];
    double numbers[UNITS_AT_ONCE];
};

static void fill_stretch(struct stretch *stretch, const double *numbers, size_t count)
{
    stretch->count = 0;
    for (size_t u = 0; u < count; u++) {
        stretch->units[stretch->count] = (uint8_t)u;
        stretch->numbers[stretch->count] = numbers[u];
        stretch->count += numbers[u] != 0;
    }
}

WIDE static void add_product(double *out, const struct stretch *stretch, const double *weights)
{
    double sums[LANES] = {0};
    for (size_t i = 0; i < stretch->count; i++) {
        const double *weight = weights + stretch->units[i] * BLOCK;
#pragma GCC unroll 32
        for (size_t r = 0; r < LANES; r++)
            sums[r] += stretch->numbers[i] * weight[r];
    }
#pragma GCC unroll 32
    for (size_t r = 0; r < LANES; r++)
        out[r] += sums[r];
}

/* The product of the columns and the weights. It is not left to a BLAS, which cannot skip the
 * zeros, and falls back to code four times slower on a processor newer than itself. */
static void sum_replicates(struct tally *tally)
{
    size_t columns = tally->hashes->len;
    g_autofree struct stretch *stretches = g_new(struct stretch, columns);
    _Alignas(64) double weights[UNITS_AT_ONCE * BLOCK];

    for (size_t first = 0; first < tally->units; first += UNITS_AT_ONCE) {
        size_t count = MIN(UNITS_AT_ONCE, tally->units - first);
        for (size_t c = 0; c < columns; c++)
            fill_stretch(&stretches[c], column_at(tally, c) + first, count);
        for (size_t block = 0; block < tally->length / BLOCK; block++) {
            gather_weights(tally, first, count, block, weights);
            for (size_t c = 0; c < columns; c++) {
                double *sums = tally->sums + c * tally->length + block * BLOCK;
                for (size_t lane = 0; lane < BLOCK; lane += LANES)
                    add_product(sums + lane, &stretches[c], weights + lane);
            }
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
    /* The estimate, whose weights are all 1, takes the place of the first replicate. */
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
