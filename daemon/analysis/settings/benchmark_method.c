#include "daemon/analysis/settings/benchmark_method.h"

#include <string.h>

#include "daemon/base/text.h"

enum { EXCLUDED_TASKS_NAMED = 5, DEFAULT_BUILD_TIMEOUT = 3600 };

static double number_or(const json_t *section, const char *key, double fallback)
{
    double number = json_number_at(section, key);
    return isnan(number) ? fallback : number;
}

static void take_method(struct method *m, const json_t *section)
{
    m->reference_runs = (unsigned)number_or(section, "reference_runs", m->reference_runs);
    m->replicates = (unsigned)number_or(section, "replicates", m->replicates);
    m->seed = (uint64_t)number_or(section, "seed", (double)m->seed);
    m->rank_min_tasks = (size_t)number_or(section, "rank_min_tasks", (double)m->rank_min_tasks);
    m->rank_min_task_share = number_or(section, "rank_min_task_share", m->rank_min_task_share);
    m->rank_min_accuracy = number_or(section, "rank_min_accuracy", m->rank_min_accuracy);
}

/* Takes the last word off the text, as a number; NAN when it is none. Names may hold spaces. */
static double pop_number(char *text)
{
    char *word = text + strlen(g_strchomp(text));
    while (word > text && !strchr(" \t=:", word[-1]))
        word--;
    double number = word > text ? text_to_number(word) : NAN;
    while (word > text && strchr(" \t=:", word[-1]))
        word--;
    *word = '\0';
    return number;
}

static bool take_weight(struct benchmark_method *configured, const char *text, struct error *err)
{
    g_autofree char *name = g_ascii_strdown(text, -1);
    double weight = pop_number(name);
    if (isnan(weight))
        return error_set(err, ERR_USAGE,
                         "weight: expected a part and a number, as in 'consistency 0.5', not '%s'",
                         text);
    for (int w = 0; w < WEIGHT_COUNT; w++) {
        if (strcmp(name, weight_names[w]) == 0) {
            configured->method.weights[w] = weight;
            return true;
        }
    }
    g_autofree char *parts = g_strjoinv(", ", (char **)weight_names);
    return error_set(err, ERR_USAGE, "weight: '%s' is not one of %s", name, parts);
}

static bool take_reference(struct benchmark_method *configured, const char *text, struct error *err)
{
    char *task = g_strdup(text);
    struct task_reference reference = {.task = task, .worst = NAN};

    reference.reference = pop_number(task);
    reference.optimum = pop_number(task);
    g_array_append_val(configured->references, reference);
    if (isnan(reference.reference) || isnan(reference.optimum) || !*task)
        return error_set(err, ERR_USAGE,
                         "task_reference: expected a task, its optimum and its reference score, "
                         "as in 'sentiment 1 0.94', not '%s'",
                         text);
    return true;
}

static bool take_each(struct benchmark_method *configured, const json_t *list,
                      bool (*take)(struct benchmark_method *, const char *, struct error *),
                      struct error *err)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!take(configured, json_string_value(json_array_get(list, i)), err))
            return false;
    }
    return true;
}

static char **distinct_texts(const json_t *list)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        if (*text && g_hash_table_add(seen, (char *)text))
            g_strv_builder_add(texts, text);
    }
    return g_strv_builder_end(texts);
}

static bool take_benchmark(struct benchmark_method *configured, const json_t *section,
                           struct error *err)
{
    configured->hidden = json_true_at(section, "hidden");
    if (json_object_get(section, "resource"))
        configured->resources = distinct_texts(json_object_get(section, "resource"));
    configured->excluded_tasks = distinct_texts(json_object_get(section, "exclude_task"));
    configured->always_compared = distinct_texts(json_object_get(section, "always_compare"));
    configured->build_timeout = number_or(section, "build_timeout", DEFAULT_BUILD_TIMEOUT);
    if (!window_parse(json_text_at(section, "window"), &configured->window, err) ||
        !take_each(configured, json_object_get(section, "weight"), take_weight, err) ||
        !take_each(configured, json_object_get(section, "task_reference"), take_reference, err))
        return false;

    configured->method.resources = (const char *const *)configured->resources;
    configured->method.excluded_tasks = (const char *const *)configured->excluded_tasks;
    configured->method.references = (const struct task_reference *)configured->references->data;
    configured->method.reference_count = configured->references->len;
    const char *problem = method_problem(&configured->method);
    return !problem || error_set(err, ERR_USAGE, "%s", problem);
}

static void clear_reference(void *item)
{
    g_free((char *)((struct task_reference *)item)->task);
}

struct benchmark_method *benchmark_method_new(const json_t *method, const json_t *benchmark,
                                              struct error *err)
{
    struct benchmark_method *configured = g_new(struct benchmark_method, 1);
    *configured = (struct benchmark_method){
        method_default(), .references = g_array_new(FALSE, FALSE, sizeof(struct task_reference))};
    g_array_set_clear_func(configured->references, clear_reference);
    take_method(&configured->method, method);
    if (!take_benchmark(configured, benchmark, err))
        g_clear_pointer(&configured, benchmark_method_free);
    return configured;
}

void benchmark_method_free(struct benchmark_method *configured)
{
    if (!configured)
        return;
    g_strfreev(configured->resources);
    g_strfreev(configured->excluded_tasks);
    g_strfreev(configured->always_compared);
    g_array_unref(configured->references);
    g_free(configured);
}

json_t *scope_method_section(const struct scope *scope, const char *stored)
{
    json_t *section = json_object();
    if (scope->config)
        json_object_update(section, json_object_get(scope->config, "method"));
    else
        json_object_update_new(section, json_loads(stored, 0, NULL));
    json_object_update(section, (json_t *)scope->method);
    return section;
}

/* The scope's aliases merge nothing, but one of a hidden benchmark still hides. */
static bool hides_as_alias(json_t *sections, const char *benchmark)
{
    const char *name;
    json_t *section;
    json_object_foreach (sections, name, section) {
        if (json_true_at(section, "hidden") &&
            json_array_has_text(json_object_get(section, "alias"), benchmark))
            return true;
    }
    return false;
}

json_t *scope_benchmark_section(const struct scope *scope, const char *benchmark,
                                const char *stored)
{
    json_auto_t *of_store = json_loads(stored, 0, NULL);
    if (!scope->config)
        return json_incref(of_store);

    json_t *sections = json_object_get(scope->config, "benchmark"), *section = json_object();
    json_object_update(section, json_object_get(sections, benchmark));
    if (json_true_at(of_store, "hidden") || hides_as_alias(sections, benchmark))
        json_object_set_new(section, "hidden", json_true());
    return section;
}

bool method_from_section(const json_t *section, struct method *out, struct error *err)
{
    *out = method_default();
    take_method(out, section);
    const char *problem = method_problem(out);
    return !problem || error_set(err, ERR_USAGE, "%s", problem);
}

static const char *describe_weights(const struct method *method, struct arena *arena)
{
    g_autoptr(GString) listed = g_string_new(NULL);
    for (int w = 0; w < WEIGHT_COUNT; w++) {
        if (method->weights[w] != 1)
            g_string_append_printf(listed, "%s%s %g", listed->len ? ", " : "", weight_names[w],
                                   method->weights[w]);
    }
    return listed->len ? arena_printf(arena, "Weights other than 1: %s.", listed->str) : NULL;
}

static const char *describe_exclusions(char **tasks, struct arena *arena)
{
    size_t count = g_strv_length(tasks);
    g_autoptr(GString) listed = g_string_new(NULL);

    for (size_t i = 0; i < MIN(count, EXCLUDED_TASKS_NAMED); i++)
        g_string_append_printf(listed, "%s%s", i ? ", " : "", tasks[i]);
    if (count > EXCLUDED_TASKS_NAMED)
        g_string_append_printf(listed, " and %zu more", count - EXCLUDED_TASKS_NAMED);
    return count ? arena_printf(arena, "Excluded task%s: %s.", text_plural(count), listed->str)
                 : NULL;
}

struct benchmark benchmark_method_describe(const struct benchmark_method *configured,
                                           const char *name, const GPtrArray *notes,
                                           struct arena *arena)
{
    const char *own[] = {describe_weights(&configured->method, arena),
                         describe_exclusions(configured->excluded_tasks, arena)};
    g_autoptr(GPtrArray) adjustments = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(own); i++) {
        if (own[i])
            g_ptr_array_add(adjustments, (char *)own[i]);
    }
    g_ptr_array_extend(adjustments, (GPtrArray *)notes, NULL, NULL);
    struct benchmark benchmark = {
        .name = name,
        .hidden = configured->hidden,
        .resources = configured->method.resources,
        .resources_pinned = configured->resources != NULL,
        .excluded_tasks = configured->method.excluded_tasks,
        .adjustments = arena_texts(arena, adjustments),
    };
    memcpy(benchmark.weights, configured->method.weights, sizeof benchmark.weights);
    return benchmark;
}
