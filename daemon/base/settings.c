#include "daemon/base/settings.h"

#include <string.h>

const struct section section_table[] = {
    {"store"},
    {"site"},
    {"serve"},
    {"watch", .labelled = true},
    {"alert", .labelled = true},
    {"method", .shared = true},
    {"benchmark", .labelled = true, .shared = true},
    {"agent", .labelled = true, .shared = true},
    {"policy", .labelled = true},
    {"rule", .labelled = true},
    {"judge", .labelled = true},
    {0},
};

/* The defaults of [method] and of the weights belong to metrics/, so they have none here. */
const struct setting setting_table[] = {
    {"store", "db", SETTING_TEXT},
    {"store", "data_dir", SETTING_TEXT},
    {"store", "transcript_days", SETTING_NUMBER, NULL, 0.001, 36500},

    {"site", "directory", SETTING_TEXT},
    {"site", "title", SETTING_TEXT},
    {"site", "description", SETTING_TEXT},
    {"site", "url", SETTING_TEXT},

    {"serve", "listen", SETTING_TEXT, "127.0.0.1:8470"},
    {"serve", "interval", SETTING_NUMBER, "5", 0.05, 86400},
    {"serve", "after_publish", SETTING_TEXT},
    {"serve", "after_publish_timeout", SETTING_NUMBER, "300", 0.05, 86400},
    {"serve", "hidden_gauges", SETTING_BOOLEAN, "no"},
    {"serve", "max_body_mib", SETTING_NUMBER, "64", 0.001, 2047},
    {"serve", "max_expanded_mib", SETTING_NUMBER, "1024", 0.001, 1e6},
    {"serve", "max_queued_mib", SETTING_NUMBER, "256", 0.001, 1e6},
    {"serve", "max_connections", SETTING_INTEGER, "1024", 1, 1e6},
    {"serve", "client_timeout", SETTING_NUMBER, "30", 0.1, 86400},
    {"serve", "store_timeout", SETTING_NUMBER, "15", 0.1, 86400},
    {"serve", "drain_timeout", SETTING_INTEGER, "30", 1, 86400},
    {"serve", "workers", SETTING_INTEGER, "4", 1, 256},
    {"serve", "watch_settle", SETTING_NUMBER, "1", 0.01, 3600},
    {"serve", "watch_scan_interval", SETTING_NUMBER, "30", 0.05, 86400},

    {"watch", "path", SETTING_TEXT},
    {"watch", "format", SETTING_TEXT},
    {"watch", "agent", SETTING_TEXT},
    {"watch", "benchmark", SETTING_TEXT},
    {"watch", "condition", SETTING_TEXT},
    {"watch", "variant", SETTING_TEXT},
    {"watch", "batch", SETTING_TEXT},
    {"watch", "scorer", SETTING_TEXT},
    {"watch", "threshold", SETTING_TEXT},
    {"watch", "confidence_scale", SETTING_TEXT},
    {"watch", "field", SETTING_LIST},
    {"watch", "transcripts", SETTING_TEXT},
    {"watch", "records", SETTING_TEXT},
    {"watch", "where", SETTING_LIST},
    {"watch", "true", SETTING_LIST},
    {"watch", "false", SETTING_LIST},
    {"watch", "missing", SETTING_TEXT},
    {"watch", "task_count", SETTING_TEXT},
    {"watch", "scale", SETTING_LIST},
    {"watch", "violation", SETTING_LIST},

    {"alert", "webhook", SETTING_TEXT},
    {"alert", "secret", SETTING_TEXT},
    {"alert", "command", SETTING_TEXT},
    {"alert", "benchmark", SETTING_LIST},
    {"alert", "only_worse", SETTING_BOOLEAN, "no"},
    {"alert", "timeout", SETTING_NUMBER, "10", 0.05, 3600},

    {"method", "reference_runs", SETTING_INTEGER, NULL, 0, 1000},
    {"method", "replicates", SETTING_INTEGER, NULL, 100, 100000},
    {"method", "seed", SETTING_INTEGER, NULL, 0, 4294967295.0},
    {"method", "rank_min_tasks", SETTING_INTEGER, NULL, 2, 1e6},
    {"method", "rank_min_task_share", SETTING_NUMBER, NULL, 0, 1},
    {"method", "rank_min_accuracy", SETTING_NUMBER, NULL, 0, 1},

    {"benchmark", "alias", SETTING_LIST},
    {"benchmark", "hidden", SETTING_BOOLEAN, "no"},
    {"benchmark", "publish_transcripts", SETTING_BOOLEAN, "no"},
    {"benchmark", "resource", SETTING_LIST},
    {"benchmark", "exclude_task", SETTING_LIST},
    {"benchmark", "task_reference", SETTING_LIST},
    {"benchmark", "always_compare", SETTING_LIST},
    {"benchmark", "weight", SETTING_LIST},
    {"benchmark", "graders", SETTING_LIST},
    {"benchmark", "window", SETTING_TEXT},
    {"benchmark", "build_timeout", SETTING_NUMBER, NULL, 0, 1e7},

    {"agent", "alias", SETTING_LIST},

    {"policy", "description", SETTING_TEXT},
    {"policy", "require", SETTING_LIST},
    {"policy", "no_worse_than", SETTING_TEXT},
    {"policy", "metric", SETTING_LIST},
    {"policy", "margin", SETTING_TEXT},
    {"policy", "looks", SETTING_TEXT},

    {"rule", "action", SETTING_LIST},
    {"rule", "arguments", SETTING_TEXT},
    {"rule", "requires_earlier", SETTING_LIST},
    {"rule", "requires_user", SETTING_TEXT},
    {"rule", "at_most", SETTING_INTEGER, NULL, 0, 1e6},
    {"rule", "output", SETTING_TEXT},
    {"rule", "severity", SETTING_TEXT},
    {"rule", "agent", SETTING_LIST},
    {"rule", "benchmark", SETTING_LIST},

    {"judge", "ask", SETTING_TEXT},
    {"judge", "endpoint", SETTING_TEXT},
    {"judge", "model", SETTING_TEXT},
    {"judge", "api", SETTING_TEXT},
    {"judge", "key_variable", SETTING_TEXT},
    {"judge", "agent", SETTING_LIST},
    {"judge", "benchmark", SETTING_LIST},
    {"judge", "as_agent", SETTING_BOOLEAN},
    {"judge", "constraint", SETTING_LIST},
    {"judge", "builtin_constraints", SETTING_BOOLEAN},
    {"judge", "criterion", SETTING_LIST},
    {"judge", "threshold", SETTING_NUMBER, NULL, 0, 1},
    {"judge", "all_runs", SETTING_BOOLEAN},
    {"judge", "sample", SETTING_TEXT},
    {"judge", "budget", SETTING_NUMBER, NULL, 0, 1e9},
    {"judge", "input_price", SETTING_NUMBER, NULL, 0, 1e9},
    {"judge", "output_price", SETTING_NUMBER, NULL, 0, 1e9},
    {"judge", "concurrency", SETTING_INTEGER, NULL, 1, 256},
    {"judge", "timeout", SETTING_NUMBER, NULL, 0.05, 86400},
    {"judge", "attempts", SETTING_INTEGER, NULL, 1, 20},
    {"judge", "temperature", SETTING_NUMBER, NULL, 0, 2},
    {"judge", "max_answer_tokens", SETTING_INTEGER, NULL, 1, 1e6},
    {"judge", "max_transcript_tokens", SETTING_INTEGER, NULL, 1, 1e8},
    {0},
};

const struct section *section_find(const char *name)
{
    for (const struct section *section = section_table; section->name; section++) {
        if (strcmp(section->name, name) == 0)
            return section;
    }
    return NULL;
}

const struct setting *setting_find(const char *section, const char *key)
{
    for (const struct setting *setting = setting_table; setting->section; setting++) {
        if (strcmp(setting->section, section) == 0 && strcmp(setting->key, key) == 0)
            return setting;
    }
    return NULL;
}
