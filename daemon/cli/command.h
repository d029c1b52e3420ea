/* What a command declares, and what it is given to run with. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H
#include "daemon/analysis/scope.h"
#include "daemon/logs/options.h"
#include "daemon/store/store.h"

enum exit_status { EXIT_DONE, EXIT_REJECTED, EXIT_TROUBLE, EXIT_INSUFFICIENT };

struct command_option {
    const char *name;     /* without dashes in front */
    const char *argument; /* NULL for a switch */
    const char *help;
    bool repeats;
};

enum option_group {
    OPTIONS_READING = 1,
    OPTIONS_METHOD = 2,
    OPTIONS_FILTER = 4,
    OPTIONS_TASK_DATES = 8, /* for a command that reads runs through benchmark_samples_load() */
};

struct invocation;

struct command {
    const char *name;
    const char *operands; /* as the usage line shows them */
    const char *summary;  /* one line */
    const char *description;
    const char *example;
    const struct command_option *options; /* ended by a NULL name; may be NULL */
    unsigned groups;                      /* of enum option_group */
    size_t least_operands, most_operands;
    bool passes_options;  /* unknown options are operands */
    bool handles_signals; /* otherwise SIGINT, SIGTERM and SIGHUP close the store and end it */
    /* With EXIT_TROUBLE, err is printed if it was set. */
    enum exit_status (*run)(struct invocation *call, struct error *err);
};

struct invocation {
    const struct command *command;
    char **operands; /* ended by NULL; as typed, so not always UTF-8 */
    size_t operand_count;
    GHashTable *given; /* option name to its NULL-ended values; read it through the calls below */
    bool json, quiet;
    bool keeps_settings;     /* the config file's shared sections are not to be stored */
    const char *config_path; /* NULL without a config file */
    json_t *config;
    struct read_options *reading; /* with OPTIONS_READING */
    struct scope scope;           /* with OPTIONS_METHOD and OPTIONS_FILTER */
    struct store *store;          /* see session.h */
    PGconn *db;
};

bool call_has(const struct invocation *call, const char *option);
/* NULL when it was not given. */
const char *call_text(const struct invocation *call, const char *option);
/* Ended by NULL; empty when it was not given. */
const char *const *call_list(const struct invocation *call, const char *option);
/* Leaves *out alone when the option was not given. An error names the option and the range. */
bool call_count(const struct invocation *call, const char *option, size_t least, size_t most,
                size_t *out, struct error *err) MUST_CHECK;
bool call_number(const struct invocation *call, const char *option, double least, double most,
                 double *out, struct error *err) MUST_CHECK;
/* As 2024-08-01, however it was typed. For the end of a period, a month is its last day. The caller
 * frees it. */
bool call_day(const struct invocation *call, const char *option, bool is_end, char **out,
              struct error *err) MUST_CHECK;
#endif
