#include "daemon/publish/export/hf.h"

#include <string.h>

#include "daemon/publish/slug.h"
#include "daemon/publish/views/figure.h"

/* YAML's escapes name whole characters, where JSON's name halves of some. */
static void put_text(GString *yaml, const char *key, const char *text)
{
    g_string_append_printf(yaml, "%s: \"", key);
    for (const char *p = text; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);
        if (c == '"' || c == '\\')
            g_string_append_printf(yaml, "\\%c", *p);
        else if (c == ' ' || (g_unichar_isgraph(c) && !g_unichar_isspace(c)))
            g_string_append_unichar(yaml, c);
        else
            g_string_append_printf(yaml, "\\U%08x", c);
    }
    g_string_append(yaml, "\"\n");
}

/* YAML 1.1 reads 1e-05 as text, and 1.0e-05 as a number. */
static void put_value(GString *yaml, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    const char *exponent = strchrnul(g_ascii_formatd(text, sizeof text, "%.15g", value), 'e');

    g_string_append_printf(yaml, "  value: %.*s%s%s\n", (int)(exponent - text), text,
                           strchr(text, '.') ? "" : ".0", exponent);
}

static void note_list(GString *notes, const char *start, const char *const *list,
                      const char *separator)
{
    for (size_t i = 0; list[i]; i++)
        g_string_append_printf(notes, "%s%s", i ? separator : start, list[i]);
}

static void note_agent(GString *notes, const struct result *result)
{
    const char *scaffold = result->details.scaffold;

    g_string_append_printf(notes, " of agent %s", result->agent);
    if (scaffold)
        g_string_append_printf(notes, " (scaffold: %s)", scaffold);
    g_string_append_printf(notes, " on %s", result->benchmark);
}

/* The format has no field for the agent, the interval or the number of runs. */
static char *notes_on(const struct result *result, enum metric metric, double scale)
{
    const struct metric_info *info = &metric_catalog[metric];
    double low = result->metrics[metric].low, high = result->metrics[metric].high;
    GString *notes = g_string_new(info->title);

    if (info->unit)
        g_string_append_printf(notes, " in %s", info->unit);
    note_agent(notes, result);
    if (isfinite(low) && isfinite(high))
        g_string_append_printf(notes, "; 95%% interval %.4g to %.4g", low * scale, high * scale);
    g_string_append_printf(notes, "; tasks: %zu; runs in all: %zu%s.",
                           result->metrics[metric].tasks, result->runs.total,
                           info->better == BETTER_LOWER ? "; lower is better" : "");
    note_list(notes, " ", result->adjustments, " ");
    if (metric == METRIC_RELIABILITY && result->partial) {
        g_autofree const char **components = metric_set_names(&result->components);
        note_list(notes, " Partial index, of: ", components, ", ");
        g_string_append_c(notes, '.');
    }
    if (metric == METRIC_RELIABILITY && !result_is_ranked(result))
        g_string_append_printf(notes, " Unranked: %s.", result->rank.unranked);
    return g_string_free(notes, FALSE);
}

static void put_source(GString *yaml, const struct hf_options *options)
{
    if (!options->url)
        return;
    put_text(yaml, "  source:\n    url", options->url);
    if (options->title)
        put_text(yaml, "    name", options->title);
}

void hf_append(GString *yaml, const struct index *index, const struct result *result,
               const struct hf_options *options)
{
    for (int m = 0; m < METRIC_COUNT; m++) {
        const struct metric_info *info = &metric_catalog[m];
        if (!result_has(result, m))
            continue;
        const char *task_id = options->task_ids[m];
        double scale = options->percent && metric_is_share(info) ? 100 : 1;
        g_autofree char *notes = notes_on(result, m, scale);

        put_text(yaml, "- dataset:\n    id",
                 options->dataset ? options->dataset : result->benchmark);
        put_text(yaml, "    task_id", task_id ? task_id : info->name);
        put_value(yaml, result->metrics[m].value * scale);
        put_text(yaml, "  date", index->generated_at);
        put_source(yaml, options);
        put_text(yaml, "  notes", notes);
    }
}

char *hf_path(const struct result *result)
{
    g_autofree char *agent = slug_of(result->agent);
    g_autofree char *benchmark = slug_of(result->benchmark);
    return g_strdup_printf("%s/.eval_results/%s.yaml", agent, benchmark);
}
