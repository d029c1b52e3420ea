/* The stored spans of OpenTelemetry traces. Spans are joined only if they were read with the same
 * options and under the same limit of a token, so no sender's spans reach a run that it may not
 * write, and no messages reach a reading that did not ask for them. */
#ifndef STORE_INGEST_SPANS_H
#define STORE_INGEST_SPANS_H
#include "daemon/base/digest.h"
#include "daemon/logs/options.h"
#include "daemon/store/db.h"

/* Some traces, from when they are locked until their transaction ends. */
struct span_join;

/* Locks the traces of a struct span_group, and adds their stored spans to them. */
struct span_join *span_join_begin(PGconn *db, const struct read_options *options, json_t *traces,
                                  struct error *err);
void span_join_free(struct span_join *join);

/* Notes that a trace's new spans are to be stored. `run` is its run's identity, or NULL. */
void span_join_keep(struct span_join *join, const char *trace, const struct digest *run);
/* Notes that a trace's spans are to be deleted. */
void span_join_drop(struct span_join *join, const char *trace);

bool span_join_has_new_spans(const struct span_join *join);
/* Writes what was noted. The source must be committed, if there are new spans. */
bool span_join_save(const struct span_join *join, int64_t source_id, struct error *err) MUST_CHECK;
#endif
