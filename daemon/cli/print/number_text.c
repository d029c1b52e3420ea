#include "daemon/cli/print/number_text.h"

#include "daemon/publish/format.h"
#include "metrics/catalog.h"

int number_decimals(const char *metric, double size)
{
    enum metric found;
    bool bounded = metric_find(metric, &found) && isfinite(metric_catalog[found].max);

    if (bounded || !isnormal(size))
        return 3;
    return CLAMP(2 - (int)floor(log10(fabs(size))), 0, 6);
}

struct number_text number_text(double value, int decimals, bool with_sign)
{
    const char *sign = with_sign && value > 0 ? "+" : "";
    struct number_text figure = {"-"};

    if (fabs(value) >= 1e12)
        snprintf(figure.text, sizeof figure.text, "%s%.3g", sign, value);
    else if (!isnan(value))
        snprintf(figure.text, sizeof figure.text, "%s%.*f", sign, decimals, value == 0 ? 0 : value);
    return figure;
}

struct number_text interval_text(const json_t *estimate, int decimals, bool with_sign)
{
    double low = json_number_at(estimate, "low"), high = json_number_at(estimate, "high");
    struct number_text from = number_text(low, decimals, with_sign);
    struct number_text to = number_text(high, decimals, with_sign);
    struct number_text figure = {"unbounded"};

    if (!isnan(low) && !isnan(high))
        g_snprintf(figure.text, sizeof figure.text, "%s to %s", from.text, to.text);
    else if (!isnan(low) || !isnan(high))
        g_snprintf(figure.text, sizeof figure.text, "%s or %s", isnan(low) ? to.text : from.text,
                   isnan(low) ? "less" : "more");
    return figure;
}

struct number_text share_text(double share)
{
    json_auto_t *value = json_real(share);
    g_autoptr(GString) text = g_string_new(NULL);
    struct number_text figure;

    format_find("share")(text, value);
    g_strlcpy(figure.text, text->str, sizeof figure.text);
    return figure;
}

struct number_text any_size_text(double number, const char *if_nan)
{
    double size = fabs(number);
    struct number_text figure;

    if (isnan(number))
        g_strlcpy(figure.text, if_nan, sizeof figure.text);
    else if (size >= 1e9)
        snprintf(figure.text, sizeof figure.text, "%.3g", number);
    else if (size > 0 && size < 0.001)
        snprintf(figure.text, sizeof figure.text, "%.2g", number);
    else
        snprintf(figure.text, sizeof figure.text, "%.*f", size >= 1000 ? 0 : 3, number);
    return figure;
}
