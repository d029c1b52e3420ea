#include <errno.h>
#include <gsl/gsl_errno.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>

#include "daemon/cli/arguments.h"
#include "daemon/cli/command_table.h"
#include "daemon/cli/help.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"

static enum exit_status run_command(const struct command *command, char **arguments,
                                    struct error *err)
{
    struct invocation call = {command};
    enum exit_status status = EXIT_TROUBLE;
    bool parsed = arguments_parse(&call, arguments, err);

    if (call_has(&call, "help")) {
        help_command(command);
        status = EXIT_DONE;
    } else if (parsed && arguments_apply(&call, err)) {
        if (!command->handles_signals)
            session_close_on_signal(&call);
        status = command->run(&call, err);
        if (status != EXIT_TROUBLE)
            session_warn_of_sections(&call);
    }
    session_close(&call);
    arguments_clear(&call);
    return status;
}

static enum exit_status dispatch(char **arguments, struct error *err)
{
    const char *first = arguments[0];
    bool wants_help =
        !first || g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, first);

    if (wants_help && (!first || !arguments[1])) {
        help_overview();
        return first ? EXIT_DONE : EXIT_TROUBLE;
    }
    if (strcmp(first, "--version") == 0 || strcmp(first, "version") == 0) {
        puts(PACKAGE_STRING);
        return EXIT_DONE;
    }
    if (!wants_help)
        arguments_lift_command(arguments);
    const struct command *command = command_find(arguments[wants_help], err);
    if (!command)
        return EXIT_TROUBLE;
    return run_command(command, wants_help ? (char *[]){"", "--help", NULL} : arguments, err);
}

int main(int argc, char **argv)
{
    struct error err = {0};

    signal(SIGPIPE, SIG_IGN);
    gsl_set_error_handler_off();
    json_object_seed(0);
    /* Replicates take and free megabytes at a time; do not hand them back in between. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    enum exit_status status = dispatch(argv + MIN(argc, 1), &err);
    if (status == EXIT_TROUBLE && err.kind != ERR_NONE)
        print_message("%s", err.message);
    /* A reader that has seen enough, such as head, is no failure. */
    if (fflush(stdout) != 0 && errno != EPIPE) {
        print_message("cannot write the output: %s", g_strerror(errno));
        return EXIT_TROUBLE;
    }
    return (int)status;
}
