#include "daemon/analysis/decide/gate/requirement.h"

#include <math.h>
#include <string.h>

#include "daemon/base/text.h"

const char *const gate_verdict_names[] = {"pass", "insufficient", "fail", NULL};

bool requirement_parse_metric(const char *text, enum metric *out, struct error *err)
{
    g_autofree char *typed = g_strstrip(g_strdup(text));
    g_autoptr(GString) name = g_string_ascii_down(g_string_new(typed));
    const char *names[METRIC_COUNT + 1] = {0};

    g_strdelimit(name->str, "- ", '_');
    g_string_replace(name, "^", "_hat_", 1);
    g_string_replace(name, "@", "_at_", 1);
    if (metric_find(name->str, out))
        return true;

    for (int m = 0; m < METRIC_COUNT; m++)
        names[m] = metric_catalog[m].name;
    g_autofree char *hint = text_suggestion(name->str, names);
    return error_set(err, ERR_USAGE, "no metric named '%s'%s", typed,
                     *hint ? hint : "; relix-metrics(7) lists them");
}

bool requirement_parse_measure(const char *text, struct requirement *out, struct error *err)
{
    g_autofree char *typed = g_strstrip(g_strdup(text));
    char *opening = strchr(typed, '[');

    out->slice = NULL;
    if (!opening)
        return requirement_parse_metric(typed, &out->metric, err);

    bool is_closed = g_str_has_suffix(typed, "]") && g_utf8_validate(typed, -1, NULL);
    typed[strlen(typed) - 1] = '\0';
    *opening = '\0';
    if (!is_closed || !*g_strstrip(opening + 1))
        return error_set(err, ERR_USAGE,
                         "expected a slice in brackets, as in accuracy[domain=refunds] or "
                         "accuracy[condition=fault]");
    g_auto(GStrv) halves = g_strsplit(opening + 1, "=", 2);
    g_autofree char *slice = g_strconcat(g_strstrip(halves[0]), halves[1] ? "=" : NULL,
                                         halves[1] ? g_strstrip(halves[1]) : NULL, NULL);
    out->slice = g_intern_string(slice);
    return requirement_parse_metric(typed, &out->metric, err);
}

char *requirement_spell_measure(const struct requirement *requirement)
{
    return g_strconcat(metric_catalog[requirement->metric].name, requirement->slice ? "[" : NULL,
                       requirement->slice, "]", NULL);
}

static bool parse_amount(const char *text, enum metric metric, double *out, struct error *err)
{
    const char *unit = metric_catalog[metric].unit;
    g_autofree char *typed = g_strstrip(g_strdup(text));
    bool is_percentage = !unit && g_str_has_suffix(typed, "%");
    g_autofree char *digits = g_strchomp(g_strndup(typed, strlen(typed) - is_percentage));

    *out = text_to_number(digits) / (is_percentage ? 100 : 1);
    if (!isnan(*out))
        return true;
    if (strchr(typed, ','))
        return error_set(err, ERR_USAGE, "write '%s' without a comma; the decimal mark is a point",
                         typed);
    if (unit)
        return error_set(err, ERR_USAGE, "expected a plain number of %s, not '%s'", unit, typed);
    return error_set(err, ERR_USAGE, "expected a number such as 0.6 or 60%%, not '%s'", typed);
}

static bool out_of_range(enum metric metric, double amount, struct error *err)
{
    const struct metric_info *info = &metric_catalog[metric];
    if (amount < info->min)
        return error_set(err, ERR_USAGE, "%s is never below %g", info->name, info->min);
    if (amount > 100)
        return error_set(err, ERR_USAGE, "%s runs from %g to %g", info->name, info->min, info->max);
    return error_set(err, ERR_USAGE, "%s runs from %g to %g; did you mean %g%%?", info->name,
                     info->min, info->max, amount);
}

bool requirement_parse_distance(const char *text, enum metric metric, double *out,
                                struct error *err)
{
    const struct metric_info *info = &metric_catalog[metric];
    if (!parse_amount(text, metric, out, err))
        return false;
    if (*out < 0)
        return error_set(err, ERR_USAGE, "expected a size without a sign, not '%s'", text);
    return *out < info->max - info->min || out_of_range(metric, *out, err);
}

bool requirement_parse(const char *text, struct requirement *out, struct error *err)
{
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "≥", ">=", 0);
    g_string_replace(plain, "≤", "<=", 0);
    char *sign = strpbrk(strrchr(plain->str, ']') ?: plain->str, "<>=");

    if (strchr(plain->str, '[') && !strchr(plain->str, ']'))
        return error_set(err, ERR_USAGE, "the slice lacks its closing ]");
    if (!sign)
        return error_set(err, ERR_USAGE,
                         "expected METRIC>=X or METRIC<=X; in a shell, put it in quotes");
    if (sign[0] == '=' || sign[1] != '=')
        return error_set(err, ERR_USAGE, "the comparison must be >= or <=");
    out->at_most = sign[0] == '<';
    *sign = '\0';
    if (strpbrk(sign + 2, "<>"))
        return error_set(err, ERR_USAGE, "give each requirement by itself");
    if (!requirement_parse_measure(plain->str, out, err) ||
        !parse_amount(sign + 2, out->metric, &out->bar, err))
        return false;

    const struct metric_info *info = &metric_catalog[out->metric];
    return (out->bar >= info->min && out->bar <= info->max) ||
           out_of_range(out->metric, out->bar, err);
}

enum gate_verdict requirement_judge(const struct requirement *requirement,
                                    const struct estimate *estimate)
{
    static const enum gate_verdict as_gate[] = {[VERDICT_INCONCLUSIVE] = GATE_INSUFFICIENT,
                                                [VERDICT_BETTER] = GATE_PASS,
                                                [VERDICT_WORSE] = GATE_FAIL};
    return as_gate[verdict_on_bar(estimate, requirement->bar, requirement->at_most)];
}
