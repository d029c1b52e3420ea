#include "daemon/cli/print/decide/shared.h"

#include "daemon/analysis/decide/names.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/publish/data/describe.h"

char *spell_subject(const struct subject *subject)
{
    const struct run_counts *runs = &subject->assessment->runs;
    size_t tasks = subject->assessment->tasks;
    GString *text = g_string_new(subject->name);

    g_string_append_printf(text, "%s: %zu task%s, %zu run%s",
                           subject->simulated ? " (simulated)" : "", tasks, text_plural(tasks),
                           runs->total, text_plural(runs->total));
    if (runs->error > 0)
        g_string_append_printf(text, ", %zu of them %s", runs->error,
                               runs->error == 1 ? "an error" : "errors");
    if (runs->excluded > 0)
        g_string_append_printf(text, ", %zu excluded", runs->excluded);
    return g_string_free(text, FALSE);
}

void print_subjects(const struct decision_input *input)
{
    for (size_t i = 0; i < input->subject_count; i++) {
        g_autofree char *line = spell_subject(&input->subjects[i]);
        print_text(STYLE_PLAIN, 2, "%s", line);
    }
    for (size_t i = 0; i < input->adjustments->len; i++)
        print_text(STYLE_WARNING, 2, "%s", (char *)input->adjustments->pdata[i]);
}

void print_notes(const GPtrArray *notes)
{
    if (notes->len > 0)
        print_heading("Notes");
    for (size_t i = 0; i < notes->len; i++)
        print_bullet(notes->pdata[i]);
}

json_t *describe_texts(const GPtrArray *texts)
{
    json_t *array = json_array();
    for (size_t i = 0; i < texts->len; i++)
        json_array_append_new(array, json_string(texts->pdata[i]));
    return array;
}

static json_t *describe_filter(const struct run_filter *filter)
{
    if (!run_filter_is_set(filter))
        return json_null();
    return json_pack("{ss? ss? ss? ss* ss*}", "since", filter->since, "until", filter->until,
                     "batch", filter->batch, "tasks_since", filter->tasks_since, "tasks_until",
                     filter->tasks_until);
}

static json_t *describe_subject(const struct subject *subject)
{
    const struct assessment *assessment = subject->assessment;
    return json_pack("{ss ss* sb sI so so sb ss?}", "agent", subject->query.agent, "build",
                     subject->build, "simulated", subject->simulated, "tasks",
                     (json_int_t)assessment->tasks, "runs", describe_counts(&assessment->runs),
                     "components", describe_metric_set(&assessment->components), "partial",
                     assessment->partial, "unranked", subject->unranked);
}

void print_answer_json(json_t *document, const struct decision_input *input, const GPtrArray *notes)
{
    json_t *results = json_array();

    for (size_t i = 0; i < input->subject_count; i++)
        json_array_append_new(results, describe_subject(&input->subjects[i]));
    json_object_update_new(document, json_pack("{ss so so so so so}", "benchmark", input->benchmark,
                                               "method", describe_method(input->method), "filter",
                                               describe_filter(&input->scope->filter),
                                               "adjustments", describe_texts(input->adjustments),
                                               "notes", describe_texts(notes), "results", results));
    print_json(document);
    json_decref(document);
}

static void reason_group_free(void *pointer)
{
    struct reason_group *group = pointer;
    g_ptr_array_unref(group->names);
    g_free(group->reason);
    g_free(group);
}

GPtrArray *reason_groups_new(void)
{
    return g_ptr_array_new_with_free_func(reason_group_free);
}

static struct reason_group *group_for(GPtrArray *groups, const char *reason)
{
    for (size_t i = 0; i < groups->len; i++) {
        struct reason_group *group = groups->pdata[i];
        if (g_str_equal(group->reason, reason))
            return group;
    }
    struct reason_group *group = g_new(struct reason_group, 1);
    *group = (struct reason_group){g_strdup(reason), g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(groups, group);
    return group;
}

void reason_groups_add(GPtrArray *groups, const char *reason, const char *name)
{
    struct reason_group *group = group_for(groups, reason);
    if (!names_contain(group->names, name))
        g_ptr_array_add(group->names, g_strdup(name));
}
