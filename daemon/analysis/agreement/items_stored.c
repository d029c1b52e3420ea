#include "daemon/analysis/agreement/items.h"
#include "daemon/store/annotations/labellings.h"
#include "daemon/store/each_result.h"
#include "embedded.h"
#include "metrics/method.h"
#include "metrics/sample/random_labels.h"

enum { RUN_KEY, ANNOTATOR, SAYS_YES, SEED };

const char *const labelled_field_names[] = {"success", "violations", NULL};

/* By enum labelled_field, and then for no and yes. */
static const char *const words[][2] = {{"failure", "success"}, {"clean", "violation"}};

/* One result, as its runs are visited. */
struct loading {
    struct items *items;
    enum labelled_field field;
    const PGresult *verdicts; /* in the order of their runs' keys */
    GHashTable *first_rows;   /* a run's key to the first of its rows, plus one */
    GArray *candidates;       /* the baseline runs that the judge labelled */
    size_t compared;          /* the runs that the truth labelled too, in any condition */
    size_t drawn;             /* those of them whose label came from a draw */
};

static void take_run(const struct run *run, struct run_origin origin, void *context)
{
    struct loading *loading = context;
    const PGresult *verdicts = loading->verdicts;
    struct run_key key = run_key_of(origin);
    int row = GPOINTER_TO_INT(g_hash_table_lookup(loading->first_rows, key.text)) - 1;
    int judge = (int)loading->items->annotator_count - 1;
    struct labelling labelling = {labelling_key(origin), .seed = SEED_DECLARED};
    bool is_drawn = false;

    if (row < 0 || run->status == RUN_EXCLUDED)
        return;
    struct item *item = items_add(loading->items, key.text);
    item_describe(loading->items, item, run);
    for (; row < PQntuples(verdicts) && g_str_equal(wire_text(verdicts, row, RUN_KEY), key.text);
         row++) {
        int place = items_meet(loading->items, wire_text(verdicts, row, ANNOTATOR));
        bool yes = wire_integer(verdicts, row, SAYS_YES, 0);
        if (place >= 0)
            item->labels[place] = words[loading->field][yes];
        if (place == judge) {
            labelling.judge_passes = yes;
        } else if (place >= 0) {
            labelling.label = yes ? LABEL_PASS : LABEL_FAIL;
            labelling.seed = wire_integer(verdicts, row, SEED, labelling.seed);
            is_drawn |= !PQgetisnull(verdicts, row, SEED);
        }
    }
    if (!item->labels[judge])
        return;
    loading->compared += labelling.label != LABEL_NONE;
    loading->drawn += is_drawn;
    struct label_candidate candidate = label_candidate_of(run, labelling, 0);
    g_array_append_vals(loading->candidates, &candidate, run->condition == CONDITION_BASELINE);
}

/* Whether the truth's labels speak for all the runs that the judge labelled. */
static bool is_representative(const struct loading *loading)
{
    struct label_candidate *candidates = (struct label_candidate *)loading->candidates->data;
    size_t count = loading->candidates->len, labelled = 0, chosen = 0;

    random_labels_choose(candidates, count);
    for (size_t i = 0; i < count; i++) {
        labelled += candidates[i].labelling.label != LABEL_NONE;
        chosen += candidates[i].is_chosen;
    }
    if (labelled == count)
        return true;
    return loading->drawn == loading->compared &&
           (labelled < METHOD_MIN_TASKS ||
            100 * (labelled - chosen) <= METHOD_MAX_LOST_PERCENT * labelled);
}

static bool load_result(PGconn *db, const struct run_query *query, void *context, struct error *err)
{
    struct loading loading = *(struct loading *)context;
    g_autoptr(PGresult) verdicts = db_query_binary(
        db, sql_annotations_verdicts,
        DB_ARGS(query->benchmark, query->agent, labelled_field_names[loading.field]), NULL, err);
    g_autoptr(GHashTable) first_rows = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct label_candidate));

    if (!verdicts || PQntuples(verdicts) == 0)
        return verdicts != NULL;
    for (int row = PQntuples(verdicts); row > 0; row--)
        g_hash_table_insert(first_rows, PQgetvalue(verdicts, row - 1, RUN_KEY),
                            GINT_TO_POINTER(row));
    loading.verdicts = verdicts;
    loading.first_rows = first_rows;
    loading.candidates = candidates;
    if (!runs_each(db, query, take_run, &loading, err))
        return false;
    loading.items->is_drawn &= is_representative(&loading);
    return true;
}

static int by_names(const void *left, const void *right)
{
    const struct item *a = *(struct item *const *)left, *b = *(struct item *const *)right;
    return strcmp(a->benchmark, b->benchmark)
               ?: strcmp(a->agent, b->agent) ?: strcmp(a->task, b->task) ?: strcmp(a->name, b->name);
}

bool items_load_runs(struct items *items, PGconn *db, const struct run_query *query,
                     enum labelled_field field, struct error *err)
{
    items->are_runs = items->is_drawn = true;
    items->positive = words[field][true];
    if (!runs_each_result(db, query, load_result, &(struct loading){items, field}, err))
        return false;
    g_ptr_array_sort(items->all, by_names);
    return true;
}
