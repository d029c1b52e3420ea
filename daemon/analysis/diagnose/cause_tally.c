#include "daemon/analysis/diagnose/cause_tally.h"

#include <string.h>

#include "metrics/diagnose/strata.h"
#include "metrics/order.h"

enum { FAILING, PASSING };

/* The runs of one task in one condition. */
struct stratum {
    const char *task;
    enum condition condition;
    size_t runs[TALLY_SIDES][2];
};

/* Those of them that show one cause. */
struct cell {
    const struct stratum *stratum;
    size_t runs[TALLY_SIDES][2];
    struct run_origin example[TALLY_SIDES]; /* the failing one with the least identity */
};

struct counted_cause {
    struct cause_label label;
    GHashTable *cells; /* by stratum */
    size_t failing, last_run;
};

struct cause_tally {
    bool with_text;
    GHashTable *strata, *causes; /* sets */
    size_t runs;
    struct arena *arena;
};

static guint hash_stratum(const void *item)
{
    const struct stratum *stratum = item;
    return g_str_hash(stratum->task) + stratum->condition;
}

static int compare_strata(const void *one, const void *other)
{
    const struct stratum *a = one, *b = other;
    return strcmp(a->task, b->task) ?: COMPARE(a->condition, b->condition);
}

static gboolean strata_are_equal(const void *one, const void *other)
{
    return compare_strata(one, other) == 0;
}

static guint hash_label(const void *item)
{
    const struct cause_label *label = item;
    return label->kind + g_str_hash(label->name ?: "") + g_str_hash(label->text ?: "");
}

static int compare_labels(const struct cause_label *a, const struct cause_label *b)
{
    return COMPARE(a->kind, b->kind) ?: g_strcmp0(a->name, b->name) ?: g_strcmp0(a->text, b->text);
}

static gboolean labels_are_equal(const void *one, const void *other)
{
    return compare_labels(one, other) == 0;
}

static void free_cause(void *item)
{
    g_hash_table_unref(((struct counted_cause *)item)->cells);
    g_free(item);
}

struct cause_tally *cause_tally_new(bool with_text, struct arena *arena)
{
    struct cause_tally *tally = g_new(struct cause_tally, 1);
    *tally = (struct cause_tally){
        with_text, g_hash_table_new_full(hash_stratum, strata_are_equal, g_free, NULL),
        g_hash_table_new_full(hash_label, labels_are_equal, free_cause, NULL), .arena = arena};
    return tally;
}

void cause_tally_free(struct cause_tally *tally)
{
    g_hash_table_unref(tally->strata);
    g_hash_table_unref(tally->causes);
    g_free(tally);
}

static struct stratum *stratum_of(struct cause_tally *tally, const struct run *run)
{
    struct stratum key = {run->task, run->condition};
    struct stratum *stratum = g_hash_table_lookup(tally->strata, &key);

    if (!stratum) {
        key.task = arena_text(tally->arena, run->task);
        g_hash_table_add(tally->strata, stratum = g_memdup2(&key, sizeof key));
    }
    return stratum;
}

static struct counted_cause *cause_of(struct cause_tally *tally, struct cause_label label)
{
    label.text = tally->with_text ? label.text : NULL;
    struct counted_cause *cause = g_hash_table_lookup(tally->causes, &label);

    if (!cause) {
        cause = g_new(struct counted_cause, 1);
        *cause = (struct counted_cause){{label.kind, arena_text(tally->arena, label.name),
                                         arena_text(tally->arena, label.text)},
                                        g_hash_table_new_full(NULL, NULL, NULL, g_free)};
        g_hash_table_add(tally->causes, cause);
    }
    cause->label.from_transcript |= label.from_transcript && label.text;
    return cause;
}

static struct cell *cell_of(struct counted_cause *cause, struct stratum *stratum)
{
    struct cell *cell = g_hash_table_lookup(cause->cells, stratum);

    if (!cell) {
        cell = g_memdup2(&(struct cell){stratum}, sizeof *cell);
        g_hash_table_insert(cause->cells, stratum, cell);
    }
    return cell;
}

void cause_tally_add(struct cause_tally *tally, size_t side, const struct run *run,
                     struct run_origin origin, struct run_causes causes)
{
    static const struct cause_label unknown = {CAUSE_UNKNOWN};
    struct stratum *stratum = stratum_of(tally, run);

    tally->runs++;
    stratum->runs[side][run->success]++;
    if (causes.count == 0 && !run->success)
        causes = (struct run_causes){&unknown, 1};
    for (size_t i = 0; i < causes.count; i++) {
        struct counted_cause *cause = cause_of(tally, causes.labels[i]);
        if (cause->last_run == tally->runs)
            continue;
        struct cell *cell = cell_of(cause, stratum);
        cause->last_run = tally->runs;
        cause->failing += !run->success;
        if (!run->success &&
            (cell->runs[side][FAILING] == 0 ||
             memcmp(&origin.identity, &cell->example[side].identity, sizeof origin.identity) < 0))
            cell->example[side] = origin;
        cell->runs[side][run->success]++;
    }
}

size_t cause_tally_count(const struct cause_tally *tally)
{
    g_autoptr(GList) causes = g_hash_table_get_keys(tally->causes);
    size_t count = 0;

    for (const GList *each = causes; each; each = each->next) {
        const struct counted_cause *cause = each->data;
        count += cause->failing > 0 && cause->label.kind != CAUSE_UNKNOWN;
    }
    return count;
}

/* What the shares of every cause have in common. */
struct totals {
    double within[TALLY_SIDES], between; /* the weights of all strata */
    size_t tests;
};

static size_t all_runs(const struct stratum *stratum, size_t side)
{
    return stratum->runs[side][FAILING] + stratum->runs[side][PASSING];
}

static struct totals totals_of(const struct cause_tally *tally)
{
    g_autoptr(GList) strata = g_list_sort(g_hash_table_get_keys(tally->strata), compare_strata);
    struct totals totals = {.tests = MAX(cause_tally_count(tally), 1)};

    for (const GList *each = strata; each; each = each->next) {
        const struct stratum *s = each->data;
        for (size_t side = 0; side < TALLY_SIDES; side++)
            totals.within[side] += stratum_weight(s->runs[side][FAILING], s->runs[side][PASSING]);
        totals.between += stratum_weight(all_runs(s, 0), all_runs(s, 1));
    }
    return totals;
}

static struct cause_shares shares_of(const struct strata *sums, double weight, size_t tests)
{
    if (weight == 0)
        return (struct cause_shares){NAN, NAN};
    return (struct cause_shares){sums->first / weight, sums->second / weight,
                                 strata_beyond_chance(sums, tests)};
}

/* The cells are in the order of their strata. */
static struct cause describe_side(const GList *cells, size_t side, const struct totals *totals,
                                  struct arena *arena)
{
    const char **example = ARENA_ARRAY(arena, const char *, DIAGNOSIS_EXAMPLES), *task = NULL;
    struct cause cause = {.examples = example};
    struct strata sums = {0};

    for (; cells; cells = cells->next) {
        const struct cell *cell = cells->data;
        const size_t *showing = cell->runs[side], *runs = cell->stratum->runs[side];
        cause.failing += showing[FAILING];
        cause.passing += showing[PASSING];
        strata_add(&sums, (struct stratum_group){showing[FAILING], runs[FAILING]},
                   (struct stratum_group){showing[PASSING], runs[PASSING]});
        if (showing[FAILING] == 0 || cell->stratum->task == task)
            continue;
        task = cell->stratum->task;
        cause.tasks++;
        if (example < cause.examples + DIAGNOSIS_EXAMPLES && *run_key_of(cell->example[side]).text)
            *example++ = arena_text(arena, run_key_of(cell->example[side]).text);
    }
    cause.shares = shares_of(&sums, totals->within[side], totals->tests);
    return cause;
}

static int compare_cells(const void *one, const void *other)
{
    const struct cell *a = one, *b = other;
    return compare_strata(a->stratum, b->stratum);
}

static struct compared_cause describe(const struct counted_cause *counted,
                                      const struct totals *totals, struct arena *arena)
{
    g_autoptr(GList) cells = g_list_sort(g_hash_table_get_values(counted->cells), compare_cells);
    struct compared_cause cause;
    struct strata sums = {0};

    for (size_t side = 0; side < TALLY_SIDES; side++) {
        cause.sides[side] = describe_side(cells, side, totals, arena);
        cause.sides[side].label = counted->label;
        if (counted->label.kind == CAUSE_UNKNOWN) /* which no passing run can show */
            cause.sides[side].shares = (struct cause_shares){NAN, NAN};
    }
    for (const GList *each = cells; each; each = each->next) {
        const struct cell *c = each->data;
        strata_add(&sums, (struct stratum_group){c->runs[0][FAILING], all_runs(c->stratum, 0)},
                   (struct stratum_group){c->runs[1][FAILING], all_runs(c->stratum, 1)});
    }
    cause.change = shares_of(&sums, totals->between, totals->tests);
    return cause;
}

static int commonest_first(const void *one, const void *other)
{
    const struct counted_cause *a = one, *b = other;
    return COMPARE(a->label.kind == CAUSE_UNKNOWN, b->label.kind == CAUSE_UNKNOWN)
               ?: COMPARE(b->failing, a->failing) ?: compare_labels(&a->label, &b->label);
}

GArray *cause_tally_list(const struct cause_tally *tally, size_t most)
{
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(tally->causes), commonest_first);
    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct compared_cause));
    struct totals totals = totals_of(tally);

    for (const GList *each = sorted; each; each = each->next) {
        const struct counted_cause *counted = each->data;
        if (counted->failing == 0 || (list->len >= most && counted->label.kind != CAUSE_UNKNOWN))
            continue;
        struct compared_cause cause = describe(counted, &totals, tally->arena);
        g_array_append_val(list, cause);
    }
    return list;
}
