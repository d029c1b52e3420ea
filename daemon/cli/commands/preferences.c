#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/preference/ratings.h"
#include "daemon/analysis/refresh/refresh.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/cli/loading.h"
#include "daemon/cli/print/preferences_text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/record_options.h"
#include "daemon/cli/session.h"
#include "daemon/logs/record/kinds/vote_record.h"
#include "daemon/publish/data/describe_preferences.h"
#include "daemon/store/votes/upload.h"
#include "daemon/store/wire.h"
#include "embedded.h"

static const struct command_option options[] = {
    {"benchmark", "NAME", "the benchmark of every vote read, and the one to rate"},
    {"only-judge", "NAME", "rate by the votes of this judge alone"},
    {"judge", "NAME", "who cast every vote read"},
    {"batch", "NAME", "name this set of votes, to tell them from others that look the same"},
    {"field", "NAME=PATH", "take a field from this column or JSON path", true},
    {0},
};

static bool check_options(const struct invocation *call, struct error *err)
{
    enum { FIRST_READING_OPTION = 2 };

    for (const struct command_option *option = options; option->name; option++) {
        const char *text = call_text(call, option->name);
        if (text && (!*text || !g_utf8_validate(text, -1, NULL)))
            return error_set(err, ERR_USAGE, "--%s: expected text in UTF-8", option->name);
        if (text && !call->operand_count && option >= options + FIRST_READING_OPTION)
            return error_set(err, ERR_USAGE, "--%s says how to read votes, and no file is named",
                             option->name);
    }
    return loading_check_paths(call, err);
}

static struct receipt *store_files(struct invocation *call, json_t *benchmarks, struct error *err)
{
    if (!record_options_take(call, &vote_kind,
                             (const char *[]){"benchmark", "batch", "field", NULL}, err))
        return NULL;
    struct vote_files files = {call->operands, call->reading, call_text(call, "judge")};
    struct receipt *receipt = votes_upload(call->db, &files, benchmarks, err);
    if (!receipt)
        return NULL;

    struct receipt counted = *receipt;
    counted.counts.withdrawn = 0; /* which the summary would call runs; a notice tells of them */
    g_autofree char *summary = loading_summary(&counted);
    loading_print_remarks(call, receipt);
    if (!call->quiet)
        print_message("%s", summary);
    if (!call->quiet && !call_has(call, "benchmark") &&
        json_array_has_text(benchmarks, VOTES_BENCHMARK))
        print_message("note: votes that name no benchmark are stored under '" VOTES_BENCHMARK
                      "'; to show them beside a benchmark's runs, pass --benchmark");
    return receipt;
}

/* The stored ratings serve, unless this command has a judge or a method of its own. */
static bool rate(const struct invocation *call, const char *benchmark, const char *stored_method,
                 json_t *document, struct error *err)
{
    json_auto_t *method = scope_method_section(&call->scope, stored_method);
    struct vote_query query = {benchmark, call_text(call, "only-judge"), method};
    g_autoptr(Arena) arena = arena_new();
    struct preferences preferences;

    if (!(query.judge || scope_is_set(&call->scope)
              ? ratings_compute(call->db, &query, &preferences, arena, err)
              : ratings_load(call->db, benchmark, &preferences, arena, err)))
        return false;
    if (preferences.votes + preferences.set_apart == 0)
        return true;
    if (!call->json && json_array_size(json_object_get(document, "benchmarks")) > 0)
        print_line(STYLE_PLAIN, 0, "");
    document_add_preferences(document, benchmark, &preferences);
    if (!call->json)
        preferences_print(benchmark, &preferences);
    return true;
}

/* `benchmarks` is NULL for all. */
static bool rate_all(const struct invocation *call, const json_t *benchmarks, json_t *document,
                     struct error *err)
{
    enum { BENCHMARK, METHOD_SECTION };
    g_autofree char *names = benchmarks ? json_to_text(benchmarks) : NULL;
    g_autoptr(PGresult) rows =
        db_query_binary(call->db, sql_votes_benchmarks, DB_ARGS(names), NULL, err);

    for (int row = 0; rows && row < PQntuples(rows); row++) {
        if (!rate(call, wire_text(rows, row, BENCHMARK), PQgetvalue(rows, row, METHOD_SECTION),
                  document, err))
            return false;
    }
    return rows != NULL;
}

static bool refresh_stored(struct invocation *call, struct error *err)
{
    struct refresher *refresher = refresher_new(call->store, &call->db);
    bool done = refresh_ratings(refresher, err);
    refresher_free(refresher);
    return done;
}

static bool explain_nothing(const struct invocation *call, struct error *err)
{
    const char *benchmark = call_text(call, "benchmark"), *judge = call_text(call, "only-judge");
    g_autoptr(GPtrArray) known = names_query(call->db, sql_votes_benchmarks, DB_ARGS(NULL), err);

    if (!known)
        return false;
    if (benchmark && known->len && !names_contain(known, benchmark))
        return names_unknown("benchmark with votes", benchmark, known, err);
    if (judge && known->len)
        return error_set(err, ERR_USAGE,
                         "no vote is by '%s'; the view relix.votes lists the judges", judge);
    return error_set(err, ERR_USAGE, "no vote is stored; name a file of votes");
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    json_auto_t *benchmarks = json_texts(call_list(call, "benchmark"));
    json_auto_t *document = document_of_preferences();

    if (!check_options(call, err) || !session_connect(call, err))
        return EXIT_TROUBLE;
    g_autoptr(Receipt) receipt = call->operand_count ? store_files(call, benchmarks, err) : NULL;
    bool is_chosen = call->operand_count || call_has(call, "benchmark");
    if ((call->operand_count && !receipt) || !refresh_stored(call, err) ||
        !db_begin_reading(call->db, err) ||
        !db_end(call->db, rate_all(call, is_chosen ? benchmarks : NULL, document, err), err))
        return EXIT_TROUBLE;
    if (!receipt && json_array_size(json_object_get(document, "benchmarks")) == 0) {
        explain_nothing(call, err);
        return EXIT_TROUBLE;
    }
    if (receipt)
        json_object_set_new(document, "receipt", receipt_to_json(receipt));
    if (call->json)
        print_json(document);
    return receipt ? loading_status(receipt) : EXIT_DONE;
}

const struct command command_preferences = {
    .name = "preferences",
    .operands = "[PATH...]",
    .summary = "store votes between two agents, and rate the agents by them",
    .description =
        "Stores the votes in tables, such as an arena's, and in FastChat's pairwise judgments. A "
        "vote that is already stored changes nothing. Then it prints Bradley-Terry ratings with "
        "95% "
        "intervals and rank ranges, and says whether the judges favour the first answer or the "
        "longer one. The ratings never enter the reliability index.",
    .example = "relix preferences votes.csv --benchmark support",
    .options = options,
    .groups = OPTIONS_METHOD,
    .most_operands = SIZE_MAX,
    .run = run,
};
