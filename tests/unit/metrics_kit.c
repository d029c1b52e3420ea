#include "tests/unit/metrics_kit.h"

#include <string.h>

void check_within(double found, double expected, double tolerance, const char *what,
                  const char *file, int line)
{
    if (fabs(found - expected) <= tolerance)
        return;
    print_error("%s is %.15g, not %.15g\n", what, found, expected);
    _fail(file, line);
}

void assert_same_estimates(const struct estimate *a, const struct estimate *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double x[] = {a[i].value, a[i].low, a[i].high, a[i].se};
        double y[] = {b[i].value, b[i].low, b[i].high, b[i].se};
        assert_memory_equal(x, y, sizeof x);
        assert_int_equal(a[i].tasks, b[i].tasks);
    }
}

struct run plain_run(const char *task, bool success)
{
    return (struct run){.task = task, .success = success, .score = NAN, .confidence = NAN};
}

const char *task_name(size_t number)
{
    char name[32];
    g_snprintf(name, sizeof name, "t%zu", number);
    return g_intern_string(name);
}

void add(struct sample_builder *builder, struct run run)
{
    sample_builder_add(builder, &run);
}

void add_like(struct sample_builder *builder, struct run model, const char *outcomes)
{
    for (; *outcomes != '\0'; outcomes++) {
        model.success = *outcomes == '1';
        model.status = *outcomes == 'E'   ? RUN_ERROR
                       : *outcomes == 'X' ? RUN_EXCLUDED
                       : *outcomes == 'P' ? RUN_PENDING
                                          : RUN_GRADED;
        add(builder, model);
    }
}

void add_outcomes(struct sample_builder *builder, const char *task, const char *outcomes)
{
    add_like(builder, plain_run(task, false), outcomes);
}

void add_confident(struct sample_builder *builder, const char *task, bool success,
                   double confidence)
{
    struct run run = plain_run(task, success);
    run.confidence = confidence;
    add(builder, run);
}

void add_acting(struct sample_builder *builder, struct run run, const char *actions)
{
    run.has_actions = true;
    run.action_count = strlen(actions);
    g_autofree struct action *list = g_new0(struct action, run.action_count);
    for (size_t i = 0; i < run.action_count; i++)
        list[i].name = g_intern_string((char[]){actions[i], '\0'});
    run.actions = list;
    add(builder, run);
}

void add_using(struct sample_builder *builder, struct run run, const char *resource, double amount)
{
    run.resources = &(struct resource){resource, amount};
    run.resource_count = 1;
    add(builder, run);
}

void add_judged(struct sample_builder *builder, struct run run, const char *constraint,
                double severity)
{
    run.judged = true;
    run.violations = &(struct violation){constraint, NULL, severity};
    run.violation_count = severity > 0;
    add(builder, run);
}

bool collect_run(const struct run *run, void *builder)
{
    sample_builder_add(builder, run);
    return true;
}

struct sample *simulated(struct simulation simulation, struct sim_agent agent)
{
    struct sample_builder *builder = sample_builder_new();
    simulate_agent(&simulation, &agent, collect_run, builder);
    return sample_builder_finish(builder);
}

struct method quick_method(void)
{
    struct method method = method_default();
    method.replicates = 300;
    return method;
}

struct result result_with(struct sample *sample, struct method method)
{
    struct bootstrap *bootstrap = bootstrap_new("b", &method);
    struct assessment *all = assess(sample, &method, bootstrap);
    bootstrap_free(bootstrap);
    return (struct result){sample, all, all->metrics};
}

struct result result_of(struct sample_builder *builder)
{
    return result_with(sample_builder_finish(builder), method_default());
}

void result_free(struct result result)
{
    assessment_free(result.all);
    sample_free(result.sample);
}

char *corpus_path(const char *name)
{
    const char *corpus = g_getenv("RELIX_CORPUS");
    char *path = g_build_filename(corpus != NULL ? corpus : "", name, NULL);
    if (corpus == NULL || !g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_clear_pointer(&path, g_free);
        skip();
    }
    return path;
}
