/* The things that some annotators labelled: stored runs, or the items of a table. */
#ifndef ANALYSIS_AGREEMENT_ITEMS_H
#define ANALYSIS_AGREEMENT_ITEMS_H
#include "daemon/base/arena.h"
#include "daemon/store/ingest/receipt.h"
#include "daemon/store/runs.h"

struct item {
    const char *name;                             /* a run's key */
    const char *agent, *benchmark, *task, *group; /* a table may lack any of them */
    const struct tag *tags;
    size_t tag_count;
    const char *labels[]; /* by annotator, as they are spelled; NULL where one gave none */
};

struct items {
    struct arena *arena;           /* holds the items */
    const char *const *annotators; /* borrowed: those of the truth, and last the judge */
    size_t annotator_count;
    GPtrArray *all;
    GPtrArray *met;       /* the names of all who gave a label, asked for or not */
    const char *positive; /* the label of a success, where the source says; else NULL */
    bool are_runs;
    bool is_drawn; /* the truth's labels are known to be a random sample of the judge's */
};

struct items items_new(const char *const *annotators);
void items_clear(struct items *items);

/* Appends an item with no label yet. */
struct item *items_add(struct items *items, const char *name);
/* Takes from the run whichever names and tags the item lacks. */
void item_describe(struct items *items, struct item *item, const struct run *run);
/* Notes the annotator as met. Returns its place in `labels`, or -1 if it was not asked for. */
int items_meet(struct items *items, const char *annotator);

/* Reads the NULL-ended files. Bad rows go to the receipt. */
bool items_read_tables(struct items *items, char *const *paths, struct receipt *receipt,
                       struct error *err) MUST_CHECK;

/* What of a run an annotator's label is about. */
enum labelled_field { LABELLED_SUCCESS, LABELLED_VIOLATIONS };
extern const char *const labelled_field_names[]; /* ended by NULL */

/* The query's agent and benchmark may be NULL for all. Call it inside a transaction. */
bool items_load_runs(struct items *items, PGconn *db, const struct run_query *query,
                     enum labelled_field field, struct error *err) MUST_CHECK;
#endif
