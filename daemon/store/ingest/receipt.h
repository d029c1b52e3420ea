/* What became of the logs of one ingest or upload. */
#ifndef STORE_INGEST_RECEIPT_H
#define STORE_INGEST_RECEIPT_H
#include "daemon/store/ingest/run_buffer.h"

/* Past these, rejects are only counted and notices are dropped. */
enum { RECEIPT_MAX_REJECTS = 10000, RECEIPT_MAX_NOTICES = 100 };

struct receipt {
    struct ingest_counts counts;
    uint64_t sources, skipped; /* read, and passed over as companions */
    bool over_limit;           /* a whole source was refused for its size */
    json_t *rejects;           /* [{source, line, field, message}] */
    json_t *notices;           /* distinct texts */
    size_t reader_notices;     /* how many of them came before receipt_conclude */
};

struct receipt receipt_new(void);
void receipt_clear(struct receipt *receipt);

/* A copy that outlives its ingest. */
struct receipt *receipt_copy(const struct receipt *receipt);
void receipt_free(struct receipt *copy);
typedef struct receipt Receipt; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Receipt, receipt_free)

void receipt_add_reject(struct receipt *receipt, const char *source, const struct reject *reject);
void receipt_add_notice(struct receipt *receipt, const char *text);
/* Adds the notices that only the final counts can give. */
void receipt_conclude(struct receipt *receipt);

/* The receipt of the same logs if they were read again at once, or NULL if only that can tell. */
struct receipt *receipt_of_repeat(const struct receipt *receipt);

/* The public form; a new reference. */
json_t *receipt_to_json(const struct receipt *receipt);
/* For one that stored nothing. */
struct receipt *receipt_from_json(const json_t *described);
#endif
