#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "daemon/cli/postgres_client.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"
#include "daemon/store/address.h"

#define SOCKET_NAME "/.s.PGSQL.5432"

static bool check_usage(const struct invocation *call, struct error *err)
{
    const char *first = call->operands[0];

    if (call_has(call, "url"))
        return !first || error_set(err, ERR_USAGE, "--url takes no psql arguments");
    if (call->json)
        return error_set(err, ERR_USAGE,
                         "--json goes with --url only; for rows, use --csv or json_agg()");
    /* psql would take it for a user's name, and wait for input. */
    if (first && first[0] != '-')
        return error_set(err, ERR_USAGE, "give a query after -c, or a file after -f");
    return true;
}

static bool name_the_socket(json_t *address, const char *directory, struct error *err)
{
    if (strlen(directory) + sizeof SOCKET_NAME > sizeof((struct sockaddr_un){0}).sun_path ||
        strchr(directory, ','))
        return error_set(err, ERR_USAGE,
                         "other clients cannot name a socket in %s, as the path is too long or has "
                         "a comma: move the data directory, or name a server with --db",
                         directory);
    json_object_set_new(address, "host", json_string_nocheck(directory));
    return true;
}

static void explain_url(const struct invocation *call, const char *role)
{
    if (store_socket_directory(call->store))
        print_message("this address works only while another relix command, such as 'relix serve', "
                      "is running on this data directory, and only for its owner on this machine");
    if (*PQpass(call->db))
        print_message("the password is left out; give it in PGPASSWORD or ~/.pgpass");
    if (!role)
        print_message("this database user has no reader role, so the address has all of the "
                      "user's rights and only starts out read-only; see relix-sql(7)");
}

static bool print_url(const struct invocation *call, json_t *address, const char *role,
                      struct error *err)
{
    const char *directory = store_socket_directory(call->store);
    if (directory && !name_the_socket(address, directory, err))
        return false;

    g_autofree char *url = address_url(address);
    json_auto_t *answer =
        json_pack("{ss ss? sb}", "url", url, "role", role, "private_cluster", directory != NULL);
    if (call->json)
        print_json(answer);
    else
        puts(url);
    if (!call->quiet)
        explain_url(call, role);
    return true;
}

static bool run_psql(struct invocation *call, json_t *address, struct error *err)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    /* Without ON_ERROR_STOP, a script that fails ends with status 0. */
    g_strv_builder_add_many(builder, "psql", "--set=ON_ERROR_STOP=on",
                            call->quiet ? "--quiet" : NULL, NULL);
    g_strv_builder_addv(builder, (const char **)call->operands);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return postgres_client_run(call, address, (const char *const *)argv, STDOUT_FILENO, err);
}

static bool refresh_unless_replica(struct invocation *call, struct error *err)
{
    if (!session_connect(call, err))
        return false;
    if (!address_is_replica(call->db))
        return session_refresh(call, err);
    if (!call->quiet)
        print_message("note: this server is a replica, so its metrics are those that were last "
                      "computed on the primary");
    return true;
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    if (!check_usage(call, err) || !refresh_unless_replica(call, err))
        return EXIT_TROUBLE;

    g_autofree char *role = NULL;
    json_auto_t *address = address_for_reading(
        call->db, store_socket_directory(call->store) != NULL, !call_has(call, "url"), &role, err);
    if (!address)
        return EXIT_TROUBLE;
    bool done =
        call_has(call, "url") ? print_url(call, address, role, err) : run_psql(call, address, err);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}

const struct command command_sql = {
    .name = "sql",
    .operands = "[PSQL-ARGUMENT...]",
    .summary = "query runs and metrics with psql, read-only",
    .description = "Brings the metrics up to date and starts psql on the views of relix-sql(7). "
                   "Options that relix does not know go to psql. In psql, \\dv+ lists the views.",
    .example = "relix sql -c 'SELECT agent, rank, reliability FROM relix.leaderboard'",
    .options =
        (const struct command_option[]){
            {"url", NULL, "print how another client connects, and start no psql"},
            {0},
        },
    .most_operands = SIZE_MAX,
    .passes_options = true,
    .run = run,
};
