/* The config file, what its sections are read into, and a tasks file take any bytes. */
#include <sys/mman.h>
#include <unistd.h>

#include "daemon/analysis/decide/gate/policy.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/base/config.h"
#include "daemon/judge/rules/rule.h"
#include "daemon/runner/run/task_file.h"
#include "tests/fuzz/fuzz.h"

static void read_sections(json_t *config)
{
    static const char *const none[] = {NULL};
    struct error err;
    const char *name;
    json_t *section;

    json_object_foreach (json_object_get(config, "benchmark"), name, section)
        benchmark_method_free(
            benchmark_method_new(json_object_get(config, "method"), section, &err));
    json_object_foreach (json_object_get(config, "policy"), name, section)
        policy_free(policy_new(config, &(struct policy_flags){name, none, none}, &err));
    json_object_foreach (json_object_get(config, "rule"), name, section) {
        struct rule rule;
        if (!rule_init(&rule, name, section, &err))
            ASSERT_UTF8(err.message);
        rule_clear(&rule);
    }
}

static bool take_task(void *context, json_t *record, uint64_t line, struct error *err)
{
    (void)context, (void)err;
    g_assert(json_is_object(record) && line > 0);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("input", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    struct error err;

    g_assert_cmpint(write(file, data, size), ==, size);
    json_auto_t *config = config_load(path, &err);
    if (config)
        read_sections(config);
    else
        ASSERT_UTF8(err.message);
    if (!task_file_read(path, take_task, NULL, &err))
        ASSERT_UTF8(err.message);
    close(file);
    return 0;
}
