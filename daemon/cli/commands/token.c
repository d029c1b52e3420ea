#include <string.h>

#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"
#include "daemon/store/tokens.h"

static bool create(struct invocation *call, const char *name, struct error *err)
{
    const char *benchmark = call_text(call, "benchmark");
    if (benchmark && (!*benchmark || !g_utf8_validate(benchmark, -1, NULL)))
        return error_set(err, ERR_USAGE, "--benchmark: expected a name in UTF-8");
    g_autofree char *secret = tokens_create(call->db, name, benchmark, err);
    if (!secret)
        return false;

    json_auto_t *made =
        json_pack("{ss, ss?, ss}", "name", name, "benchmark", benchmark, "token", secret);
    if (call->json)
        print_json(made);
    else
        print_text(STYLE_PLAIN, 0, "%s", secret);
    if (!call->quiet)
        print_message("keep this token: it is not shown again. Every upload now needs one.");
    return true;
}

static const char *text_or(const json_t *object, const char *key, const char *fallback)
{
    return json_text_at(object, key) ? json_text_at(object, key) : fallback;
}

static void print_tokens(const json_t *tokens)
{
    struct table *table =
        table_new((const char *[]){"Name", "Benchmark", "Created", "Revoked", NULL});
    size_t i;
    json_t *token;

    json_array_foreach (tokens, i, token) {
        table_add(table, "%s", json_text_at(token, "name"));
        table_add(table, "%s", text_or(token, "benchmark", "(any)"));
        table_add(table, "%s", json_text_at(token, "created_at"));
        table_add(table, "%s", text_or(token, "revoked_at", ""));
    }
    table_print(table, 0);
}

static bool list(struct invocation *call, const char *name, struct error *err)
{
    json_auto_t *tokens = tokens_list(call->db, err);
    (void)name;

    if (tokens && call->json)
        print_json(tokens);
    else if (json_array_size(tokens) > 0)
        print_tokens(tokens);
    else if (tokens && !call->quiet)
        print_message("there are no tokens; make one with 'relix token create NAME'");
    return tokens != NULL;
}

static bool revoke_named(struct invocation *call, const char *name, struct error *err)
{
    if (!tokens_revoke(call->db, name, err))
        return false;

    json_auto_t *done = json_pack("{ss}", "revoked", name);
    if (call->json)
        print_json(done);
    else if (!call->quiet)
        print_message("revoked '%s'; the runs that it sent stay", name);
    return true;
}

static const struct verb {
    const char *word;
    bool takes_name;
    bool (*run)(struct invocation *call, const char *name, struct error *err);
} verbs[] = {{"create", true, create}, {"list", false, list}, {"revoke", true, revoke_named}};

static bool check_use(const struct invocation *call, const struct verb *verb, struct error *err)
{
    const char *name = call->operands[1];
    if (verb->takes_name != (name != NULL))
        return error_set(err, ERR_USAGE, "usage: relix token %s%s", verb->word,
                         verb->takes_name ? " NAME" : "");
    if (name && !g_utf8_validate(name, -1, NULL))
        return error_set(err, ERR_USAGE, "a token's name must be UTF-8");
    return verb->run == create || !call_has(call, "benchmark") ||
           error_set(err, ERR_USAGE, "--benchmark goes with 'relix token create'");
}

static enum exit_status run(struct invocation *call, struct error *err)
{
    const char *words[G_N_ELEMENTS(verbs) + 1] = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++) {
        words[i] = verbs[i].word;
        if (strcmp(words[i], call->operands[0]) != 0)
            continue;
        bool done = check_use(call, &verbs[i], err) && session_connect(call, err) &&
                    verbs[i].run(call, call->operands[1], err);
        return done ? EXIT_DONE : EXIT_TROUBLE;
    }
    g_autofree char *hint = text_suggestion(call->operands[0], words);
    error_set(err, ERR_USAGE, "expected create, list or revoke, not '%s'%s", call->operands[0],
              hint);
    return EXIT_TROUBLE;
}

static const struct command_option options[] = {
    {"benchmark", "NAME", "with create: the only benchmark that it may send runs of"},
    {0},
};

const struct command command_token = {
    .name = "token",
    .operands = "create NAME | list | revoke NAME",
    .summary = "manage the tokens that let a farm send runs",
    .description = "create prints a secret, once, and stores only its hash. Send it as "
                   "'Authorization: Bearer TOKEN'. The daemon records each upload under its "
                   "token's name. Once you have created a token, every upload needs one, on "
                   "loopback too. Running daemons honour a change by the time the command returns.",
    .example = "relix token create nightly-farm --benchmark airline",
    .options = options,
    .least_operands = 1,
    .most_operands = 2,
    .run = run,
};
