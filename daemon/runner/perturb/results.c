#include "daemon/runner/perturb/results.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/logs/record/pattern.h"
#include "daemon/runner/perturb/names.h"
#include "daemon/runner/protocols/exact_json.h"
#include "metrics/seed.h"

static const char *const months[] = {"January",   "February", "March",    "April",
                                     "May",       "June",     "July",     "August",
                                     "September", "October",  "November", "December"};
static const char *const envelopes[] = {"data", "result", "payload"};

struct style {
    uint64_t keys;
    bool day_first, spells_dates;
    size_t dates_spelled;
    GHashTable *respelled; /* by key, as the rows of a list repeat theirs */
};

enum { YEAR = 1, MONTH, DAY, SEPARATOR, HOUR, MINUTES, ZONE };

static struct pattern iso_date = {"^(\\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])"
                                  "(?:([T ])([01]\\d|2[0-3])(:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?)"
                                  "(Z|[-+]\\d\\d:?\\d\\d)?)?\\z"};

/* 2025-03-15T14:30:00Z becomes "15 March 2025 at 2:30:00 PM UTC". */
static void append_time(GString *out, char **field)
{
    long hour = strtol(field[HOUR], NULL, 10);
    g_string_append_printf(out, "%s %ld%s %s", *field[SEPARATOR] == 'T' ? " at" : ",",
                           (hour + 11) % 12 + 1, field[MINUTES], hour < 12 ? "AM" : "PM");
    if (*field[ZONE])
        g_string_append_printf(out, " UTC%s", *field[ZONE] == 'Z' ? "" : field[ZONE]);
}

static json_t *reshape_text(json_t *text, struct style *style)
{
    const char *value = json_string_value(text);
    bool may_be_date =
        style->spells_dates && g_ascii_isdigit(*value) && strlen(value) == json_string_length(text);
    g_auto(GStrv) field = may_be_date ? pattern_groups(&iso_date, value) : NULL;
    if (!field)
        return json_incref(text);

    g_autoptr(GString) out = g_string_new(NULL);
    const char *month = months[strtol(field[MONTH], NULL, 10) - 1];
    long day = strtol(field[DAY], NULL, 10);
    if (style->day_first)
        g_string_printf(out, "%ld %s %s", day, month, field[YEAR]);
    else
        g_string_printf(out, "%s %ld, %s", month, day, field[YEAR]);
    if (*field[SEPARATOR])
        append_time(out, field);
    style->dates_spelled++;
    return json_string(out->str);
}

static const char *respell(const char *key, struct style *style)
{
    char *respelled = g_hash_table_lookup(style->respelled, key);
    if (!respelled) {
        respelled = names_respell_key(key, style->keys);
        g_hash_table_insert(style->respelled, (char *)key, respelled);
    }
    return respelled;
}

static json_t *reshape(json_t *value, struct style *style);

static json_t *reshape_object(json_t *object, struct style *style)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    json_t *reshaped = json_object(), *member;
    const char *key;

    json_object_foreach (object, key, member)
        g_ptr_array_add(keys, (char *)key);
    for (guint i = keys->len; i-- > 0;) {
        json_t *reshaped_member = reshape(json_object_get(object, keys->pdata[i]), style);
        json_object_set_new_nocheck(reshaped, respell(keys->pdata[i], style), reshaped_member);
    }
    return reshaped;
}

static json_t *reshape(json_t *value, struct style *style)
{
    if (json_is_string(value))
        return reshape_text(value, style);
    if (json_is_object(value))
        return reshape_object(value, style);
    if (!json_is_array(value))
        return json_incref(value);

    json_t *reshaped = json_array();
    for (size_t i = 0; i < json_array_size(value); i++)
        json_array_append_new(reshaped, reshape(json_array_get(value, i), style));
    return reshaped;
}

/* Then a date that was spelled here could not be told from one that came so. */
static bool names_a_month(const json_t *value)
{
    g_autofree char *text = json_to_text(value);
    for (size_t i = 0; i < G_N_ELEMENTS(months); i++) {
        if (strstr(text, months[i]))
            return true;
    }
    return false;
}

char *results_reshape(const char *text, size_t size, uint64_t seed)
{
    json_auto_t *result = exact_json_read(text, size);
    if (!result)
        return NULL;

    g_autoptr(GHashTable) respelled = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    struct style style = {seed_with_text(seed, "keys"), seed_with_text(seed, "dates") % 2,
                          !names_a_month(result), .respelled = respelled};
    const char *envelope = envelopes[seed_with_text(seed, "envelope") % G_N_ELEMENTS(envelopes)];
    json_auto_t *wrapped =
        json_pack("{s{si} so}", "meta", "version", 2, envelope, reshape(result, &style));
    if (style.dates_spelled > 0)
        json_object_set_new(json_object_get(wrapped, "meta"), "dates", json_string("long"));
    return exact_json_write(wrapped);
}
