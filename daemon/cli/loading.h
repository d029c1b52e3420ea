/* Reads a command's paths into the store, for `ingest` and `report`. */
#ifndef CLI_LOADING_H
#define CLI_LOADING_H
#include "daemon/cli/command.h"
#include "daemon/store/ingest/committer.h"
#include "daemon/store/ingest/receipt.h"

/* Fails on the first operand that cannot be read, so that a typo costs nothing. */
bool loading_check_paths(const struct invocation *call, struct error *err) MUST_CHECK;

/* Shows progress on a terminal, then prints the rejects and notices. Returns the receipt, for
 * the caller to free. `names`, unless NULL, becomes {BENCHMARK: {AGENT: runs read}}. */
struct receipt *loading_run(const struct invocation *call, struct committer *committer,
                            json_t *names, struct error *err);

/* The same through a committer of its own, but it reads nothing if nothing has changed since the
 * last time. */
struct receipt *loading_store(const struct invocation *call, struct error *err);

/* The rejects and notices of a receipt, on standard error. */
void loading_print_remarks(const struct invocation *call, const struct receipt *receipt);

/* "12 accepted, 0 duplicates, 0 revised, 1 rejected, from 2 files". The caller frees it. */
char *loading_summary(const struct receipt *receipt);

enum exit_status loading_status(const struct receipt *receipt);
#endif
