#include "daemon/logs/record/kinds/label_record.h"

#include <string.h>

#include "daemon/logs/record/fields/run_fields.h"
#include "daemon/logs/record/validate/validate.h"

static const char *const own_fields[] = {"item", "annotator", "label", NULL};
static const char *const run_fields_taken[] = {"agent", "benchmark", "task", "group", "tags", NULL};

static char *column_field(const char *typed)
{
    g_autofree char *plain = run_field_plain_name(typed), *field = run_field_spelling(typed);

    if (g_strv_contains(own_fields, plain))
        return g_steal_pointer(&plain);
    if (g_str_equal(plain, "tag"))
        return g_strdup("tags.tag");
    bool is_taken =
        field && (g_strv_contains(run_fields_taken, field) || g_str_has_prefix(field, "tags."));
    return is_taken ? g_steal_pointer(&field) : NULL;
}

static bool is_header(const GPtrArray *fields)
{
    size_t found = 0;
    for (guint i = 0; i < fields->len; i++)
        found += fields->pdata[i] && g_strv_contains(own_fields, fields->pdata[i]);
    return found >= G_N_ELEMENTS(own_fields) - 1;
}

static bool take_text(struct validator *validator, const json_t *record, const char *field,
                      const char **text, struct error *err)
{
    const json_t *value = json_object_get(record, field);

    validator->field = field;
    *text = json_is_true(value) ? "true" : "false";
    if (!json_is_boolean(value) && !validate_name(validator, value, text, err))
        return error_wrap(err, "%s", field);
    return *text || g_str_equal(field, "label") || error_set(err, ERR_INPUT, "%s: missing", field);
}

/* pandas writes the item 7 as 7.0 in a column that has a gap. */
static const char *without_decimal_zero(struct validator *validator, const char *item)
{
    size_t digits = strspn(item, "0123456789");

    if (digits == 0 || !g_str_equal(item + digits, ".0"))
        return item;
    return validator_keep(validator, g_strndup(item, digits));
}

static bool validate(struct validator *validator, json_t *record, void *out, struct error *err)
{
    struct label_row *row = out;
    json_auto_t *about = json_object();

    for (const char *const *field = run_fields_taken; *field; field++)
        json_object_set(about, *field, json_object_get(record, *field));
    if (!validate_given_fields(validator, about, err))
        return false;
    validator_keep_json(validator, json_incref(about));
    row->about = validator->run;
    if (!take_text(validator, record, "item", &row->item, err))
        return false;
    row->item = without_decimal_zero(validator, row->item);
    return take_text(validator, record, "annotator", &row->annotator, err) &&
           take_text(validator, record, "label", &row->label, err);
}

const struct record_kind label_kind = {
    .plural = "labels",
    .members = own_fields,
    .column_field = column_field,
    .is_header = is_header,
    .lacks_header = "none names the columns item, annotator and label",
    .validate = validate,
    .size = sizeof(struct label_row),
};
