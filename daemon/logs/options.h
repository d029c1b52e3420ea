/* How to read a log: the options shared by ingest, report, watched directories and HTTP. */
#ifndef LOGS_OPTIONS_H
#define LOGS_OPTIONS_H
#include "daemon/base/error.h"
#include "daemon/logs/record/options.h"

struct read_option {
    const char *name;     /* as on the command line, without dashes in front */
    const char *argument; /* NULL for a switch, which "" or a word for true turns on */
    const char *help;
    bool (*set)(void *member, const char *value, struct error *err);
    size_t offset; /* of its member in struct read_options */
    bool repeats;
};
/* Ended by a NULL name. */
extern const struct read_option read_option_table[];

struct read_options *read_options_new(void);
void read_options_free(struct read_options *options);

/* Sets one option of the table from text; '_' in name is taken as '-'. Fails with ERR_USAGE. */
bool read_options_set(struct read_options *options, const char *name, const char *value,
                      struct error *err) MUST_CHECK;

/* A new object of the options, as it is stored with each source. */
json_t *read_options_describe(const struct read_options *options);
#endif
