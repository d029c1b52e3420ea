#include "daemon/analysis/number_text.h"

#include <glib.h>
#include <math.h>

/* What lies this close to a bound is the bound, but for rounding in its sums. */
static const double NOISE = 1e-12;

static const char *sign_of(double number, unsigned style)
{
    if (number < 0)
        return style & NUMBER_TYPESET ? "\u2212" : "-";
    return number > 0 && (style & NUMBER_SIGNED) ? "+" : "";
}

static struct number_text joined(const char *first, const char *second)
{
    struct number_text out;
    g_strlcpy(out.text, first, sizeof out.text);
    g_strlcat(out.text, second, sizeof out.text);
    return out;
}

static struct number_text significant(double number, int digits, unsigned style)
{
    struct number_text out;
    g_snprintf(out.text, sizeof out.text, "%s%.*g", sign_of(number, style), digits, fabs(number));
    return out;
}

/* Pages hold many thousands of these, and printf takes ten times as long. */
struct number_text number_fixed(double number, int places, unsigned style)
{
    static const double scales[] = {1, 10, 100, 1e3, 1e4, 1e5, 1e6};
    if (isnan(number))
        return (struct number_text){"-"};
    if (fabs(number) >= 1e12)
        return significant(number, 3, style);

    char digits[32] = {0}, *p = digits + sizeof digits - 1;
    unsigned long long rest = llrintl(fabsl((long double)number * scales[places]));
    for (int place = 0; rest > 0 || place <= places; place++, rest /= 10) {
        if (place == places && place > 0)
            *--p = '.';
        else if (place > places && (place - places) % 3 == 0 && (style & NUMBER_TYPESET))
            *--p = ',';
        *--p = (char)('0' + rest % 10);
    }
    return joined(sign_of(number, style), p);
}

int number_places(enum metric metric, double size)
{
    if (isfinite(metric_catalog[metric].max) || !isnormal(size))
        return 3;
    return CLAMP(2 - (int)floor(log10(fabs(size))), 0, 6);
}

struct number_text number_interval(const struct estimate *estimate, int places, unsigned style)
{
    struct number_text low = number_fixed(estimate->low, places, style);
    struct number_text high = number_fixed(estimate->high, places, style);

    if (isfinite(estimate->low) && isfinite(estimate->high))
        return joined(joined(low.text, " to ").text, high.text);
    if (isfinite(estimate->low))
        return joined(low.text, " or more");
    return isfinite(estimate->high) ? joined(high.text, " or less")
                                    : (struct number_text){"unbounded"};
}

static struct number_text scaled_share(double share, double scale, int places, unsigned style)
{
    if (share > NOISE && share <= 0.0005)
        return joined("<", number_fixed(0.001 * scale, places, style).text);
    if (share < 1 - NOISE && share >= 0.9995)
        return joined(">", number_fixed(0.999 * scale, places, style).text);
    return number_fixed(fabs(share) < NOISE ? 0 : share * scale, places, style);
}

struct number_text number_share(double share, unsigned style)
{
    return scaled_share(share, 1, 3, style);
}

struct number_text number_percent(double share, unsigned style)
{
    return joined(scaled_share(share, 100, 1, style).text, isnan(share) ? "" : "%");
}

struct number_text number_change(double change, unsigned style)
{
    return number_fixed(fabs(change) <= NOISE ? 0 : change, 3, style | NUMBER_SIGNED);
}

static struct number_text tiny_amount(double amount, unsigned style)
{
    struct number_text out;
    int length = g_snprintf(out.text, sizeof out.text, "%s%.*f", sign_of(amount, style),
                            2 - (int)floor(log10(fabs(amount))), fabs(amount));
    while (out.text[--length] == '0')
        out.text[length] = '\0';
    return out;
}

struct number_text number_amount(double amount, unsigned style)
{
    double size = fabs(amount);
    if (size < 1e-4 && size >= 1e-15) /* where %g would write an exponent */
        return tiny_amount(amount, style);
    if (size < 0.1)
        return significant(amount, 3, style);
    return number_fixed(amount, size < 1 ? 3 : size < 10 ? 2 : size < 100 ? 1 : 0, style);
}

struct number_text number_detailed(double number)
{
    double size = fabs(number);
    if (size >= 1e9 || (size > 0 && size < 0.001))
        return significant(number, size < 1 ? 2 : 3, NUMBER_PLAIN);
    return number_fixed(number, size >= 1000 ? 0 : 3, NUMBER_PLAIN);
}
