#include "daemon/analysis/decide/gate/policy.h"

#include "daemon/analysis/decide/names.h"
#include "metrics/bootstrap/bootstrap.h"

static bool find_section(const json_t *config, const char *name, const json_t **section,
                         struct error *err)
{
    json_t *policies = json_object_get(config, "policy");
    *section = name ? json_object_get(policies, name) : NULL;
    if (!name || *section)
        return true;
    if (json_object_size(policies) == 0)
        return error_set(err, ERR_USAGE,
                         "no policy named '%s'; name a file that has [policy %s] with --config",
                         name, name);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (void *at = json_object_iter(policies); at; at = json_object_iter_next(policies, at))
        g_ptr_array_add(known, (char *)json_object_iter_key(at));
    return names_unknown("policy", name, known, err);
}

/* The key's values and then the flag's. The caller frees the list. */
static char **merged_list(const json_t *section, const char *key, const char *const *flag)
{
    g_autoptr(GStrvBuilder) merged = g_strv_builder_new();
    const json_t *values = json_object_get(section, key);

    for (size_t i = 0; i < json_array_size(values); i++)
        g_strv_builder_add(merged, json_string_value(json_array_get(values, i)));
    g_strv_builder_addv(merged, (const char **)flag);
    return g_strv_builder_end(merged);
}

static bool merge_text(const json_t *section, const char *key, const char **flag, struct error *err)
{
    const char *value = json_text_at(section, key);
    if (value && *flag)
        return error_set(err, ERR_USAGE, "it sets %s, which a flag cannot replace", key);
    *flag = value ? value : *flag;
    return true;
}

static bool read_requirements(struct policy *policy, char **texts, struct error *err)
{
    for (; *texts; texts++) {
        struct requirement requirement;
        if (!requirement_parse(*texts, &requirement, err))
            return error_wrap(err, "require '%s'", *texts);
        g_array_append_val(policy->requirements, requirement);
    }
    return true;
}

static bool read_compared(struct policy *policy, const char *name, const char *margin,
                          struct error *err)
{
    struct requirement wanted;
    if (!requirement_parse_measure(name, &wanted, err))
        return false;
    const struct metric_info *info = &metric_catalog[wanted.metric];
    if (info->better == BETTER_NEITHER)
        return error_set(err, ERR_USAGE, "%s has no worse side; set a bar for it with --require",
                         info->name);
    if (margin && !requirement_parse_distance(margin, wanted.metric, &policy->margin, err))
        return error_wrap(err, "margin");

    guint place = 0; /* in the order of the catalogue */
    for (guint i = 0; i < policy->compared->len; i++) {
        const struct requirement *earlier = &g_array_index(policy->compared, struct requirement, i);
        const struct metric_info *other = &metric_catalog[earlier->metric];
        if (earlier->metric == wanted.metric && earlier->slice == wanted.slice)
            return true;
        if (policy->margin > 0 && g_strcmp0(other->unit, info->unit) != 0)
            return error_set(err, ERR_USAGE,
                             "%s and %s have different units, so one margin cannot serve both",
                             other->name, info->name);
        place += earlier->metric <= wanted.metric;
    }
    g_array_insert_val(policy->compared, place, wanted);
    return true;
}

static bool read_comparison(struct policy *policy, const json_t *section,
                            const struct policy_flags *flags, struct error *err)
{
    g_auto(GStrv) metrics = merged_list(section, "metric", flags->metrics);
    const char *margin = flags->margin;

    policy->other = flags->no_worse_than;
    if (!merge_text(section, "no_worse_than", &policy->other, err) ||
        !merge_text(section, "margin", &margin, err))
        return false;
    if (!policy->other && (margin || *metrics))
        return error_set(err, ERR_USAGE, "a %s needs an agent to compare with: add --no-worse-than",
                         margin ? "margin" : "metric");
    if (!policy->other)
        return true;

    bool policy_implies_index =
        !json_object_get(section, "metric") &&
        (json_object_get(section, "no_worse_than") || json_object_get(section, "margin"));
    policy->guards_basics = !*metrics || policy_implies_index;
    if (policy->guards_basics && !read_compared(policy, "reliability", margin, err))
        return false;
    for (char **name = metrics; *name; name++) {
        if (!read_compared(policy, *name, margin, err))
            return false;
    }
    return true;
}

static bool read_looks(struct policy *policy, const json_t *section, const char *text,
                       struct error *err)
{
    guint64 looks = 1;
    if (!merge_text(section, "looks", &text, err))
        return false;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, BOOTSTRAP_MAX_LOOKS, &looks, NULL))
        return error_set(err, ERR_USAGE, "looks: expected a whole number from 1 to %d, not '%s'",
                         BOOTSTRAP_MAX_LOOKS, text);
    policy->looks = looks;
    return true;
}

static bool read_policy(struct policy *policy, const json_t *section,
                        const struct policy_flags *flags, struct error *err)
{
    g_auto(GStrv) required = merged_list(section, "require", flags->require);
    if (!read_requirements(policy, required, err) ||
        !read_comparison(policy, section, flags, err) ||
        !read_looks(policy, section, flags->looks, err))
        return false;
    if (*required || policy->other)
        return true;
    if (section)
        return error_set(err, ERR_USAGE, "nothing to check: it has no require or no_worse_than");
    return error_set(err, ERR_USAGE,
                     "nothing to check: give --require, --no-worse-than or --policy");
}

struct policy *policy_new(const json_t *config, const struct policy_flags *flags, struct error *err)
{
    const json_t *section;
    if (!find_section(config, flags->name, &section, err))
        return NULL;

    struct policy *policy = g_new0(struct policy, 1);
    policy->name = flags->name;
    policy->description = json_text_at(section, "description");
    policy->requirements = g_array_new(FALSE, FALSE, sizeof(struct requirement));
    policy->compared = g_array_new(FALSE, FALSE, sizeof(struct requirement));
    if (read_policy(policy, section, flags, err))
        return policy;
    if (section)
        error_wrap(err, "policy %s", flags->name);
    policy_free(policy);
    return NULL;
}

void policy_free(struct policy *policy)
{
    if (!policy)
        return;
    g_array_unref(policy->requirements);
    g_array_unref(policy->compared);
    g_free(policy);
}
