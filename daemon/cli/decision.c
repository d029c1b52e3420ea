#include "daemon/cli/decision.h"

#include "daemon/analysis/decide/names.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/session.h"

struct decision_input *decision_open(struct invocation *call, const char *agent, const char *other,
                                     struct error *err)
{
    const char *const agents[] = {agent, other, NULL};
    if (!session_connect(call, err))
        return NULL;

    g_autofree char *benchmark =
        names_benchmark(call->db, call_text(call, "benchmark"), agents, err);
    if (!benchmark || !session_refresh_samples(call, benchmark, err) ||
        !db_begin_reading(call->db, err))
        return NULL;
    struct decision_input *input =
        decision_input_open(call->db, benchmark, agents, &call->scope, err);
    if (!input)
        db_end(call->db, false, err);
    return input;
}

void decision_close(struct decision_input *input)
{
    struct error unused;
    db_end(input->db, false, &unused);
    decision_input_free(input);
}

bool decision_metric(const struct invocation *call, enum metric *metric, struct error *err)
{
    const char *name = call_text(call, "metric");
    return !name || requirement_parse_metric(name, metric, err);
}

enum exit_status decision_print(const struct invocation *call, json_t *document,
                                void (*print)(const json_t *document))
{
    if (!document)
        return EXIT_TROUBLE;
    (call->json ? print_json : print)(document);
    json_decref(document);
    return EXIT_DONE;
}

char *decision_spell_result(const json_t *result)
{
    const json_t *runs = json_object_get(result, "runs");
    size_t tasks = json_count_at(result, "tasks"), total = json_count_at(runs, "total");
    size_t errors = json_count_at(runs, "error"), excluded = json_count_at(runs, "excluded");
    GString *text = g_string_new(json_text_at(result, "agent"));

    g_string_append_printf(text, "%s: %zu task%s, %zu run%s",
                           json_true_at(result, "simulated") ? " (simulated)" : "", tasks,
                           text_plural(tasks), total, text_plural(total));
    if (errors > 0)
        g_string_append_printf(text, ", %zu of them %s", errors,
                               errors == 1 ? "an error" : "errors");
    if (excluded > 0)
        g_string_append_printf(text, ", %zu excluded", excluded);
    return g_string_free(text, FALSE);
}

void decision_print_context(const json_t *document)
{
    const json_t *each;
    size_t i;

    json_array_foreach (json_object_get(document, "results"), i, each) {
        g_autofree char *line = decision_spell_result(each);
        print_text(STYLE_PLAIN, 2, "%s", line);
    }
    json_array_foreach (json_object_get(document, "adjustments"), i, each)
        print_text(STYLE_WARNING, 2, "%s", json_string_value(each));
}

void decision_print_notes(const json_t *document)
{
    const json_t *notes = json_object_get(document, "notes"), *each;
    size_t i;

    if (json_array_size(notes) == 0)
        return;
    print_heading("Notes");
    json_array_foreach (notes, i, each)
        print_bullet(json_string_value(each));
}
