#include "daemon/logs/record/kinds/annotation_record.h"

#include <string.h>

#include "daemon/logs/limits.h"
#include "daemon/logs/record/fields/run_fields.h"
#include "daemon/logs/record/pattern.h"
#include "daemon/logs/record/validate/validate.h"

static const char *const own_fields[] = {"run_key", "annotator", "note", "draw", NULL};

static const char *const naming_fields[] = {"agent", "benchmark", "task",    "id", "trial",
                                            "batch", "condition", "variant", NULL};
static const char *const stated_fields[] = {"success",    "score",     "rubric", "confidence",
                                            "violations", "abstained", "tags",   NULL};

static char *column_field(const char *typed)
{
    g_autofree char *plain = run_field_plain_name(typed);
    return g_strv_contains(own_fields, plain) ? g_steal_pointer(&plain) : run_field_spelling(typed);
}

/* Violations as one types them in a cell: "clean", or "leaks data: high; rude: low". NULL for any
 * other text. */
static json_t *typed_violations(const char *text)
{
    static struct pattern clean = {"(?i)^(?:clean|none|no|0)$"};
    json_auto_t *list = json_array();

    if (pattern_matches(&clean, text))
        return json_incref(list);
    g_auto(GStrv) items = g_strsplit_set(text, strpbrk(text, ";|\n") ? ";|\n" : ",", -1);
    for (char **item = items; *item; item++) {
        char *colon = strrchr(g_strstrip(*item), ':');
        if (!**item)
            continue;
        if (!colon)
            return NULL;
        *colon = '\0';
        json_array_append_new(list, json_pack("{ss, ss}", "constraint", g_strstrip(*item),
                                              "severity", g_strstrip(colon + 1)));
    }
    return json_array_size(list) ? json_incref(list) : NULL;
}

static bool fail_in(struct validator *validator, const char *field, struct error *err)
{
    validator->field = field;
    return error_wrap(err, "%s", field);
}

static bool expand_violations(struct validator *validator, json_t *fields, struct error *err)
{
    const json_t *value = json_object_get(fields, "violations");
    const char *text = json_string_value(value);

    if (!text || !*text || strchr("[{", *text))
        return true;
    if (json_object_set_new(fields, "violations", typed_violations(text)) == 0)
        return true;
    value_unexpected(value, "an array, 'clean' or 'CONSTRAINT: SEVERITY; ...'", err);
    return fail_in(validator, "violations", err);
}

static bool is_sheet_row(const json_t *record)
{
    const char *draw = json_text_at(record, "draw") ?: "";
    return json_object_get(record, "run_key") &&
           g_ascii_strncasecmp(draw, DRAW_SHEET_PREFIX, strlen(DRAW_SHEET_PREFIX)) == 0;
}

/* A spreadsheet saves the task 007 as 7, so a sheet's run goes by its key. The agent and benchmark,
 * without the apostrophe that kept them from being formulas, make sure of the store. */
static json_t *without_reading_aids(json_t *row)
{
    static struct pattern guard = {"^'(?=[=+@-])"};
    json_t *record = json_copy(row);

    json_object_del(record, "task");
    json_object_del(record, "trial");
    json_object_del(record, "messages");
    for (const char *const *key = (const char *[]){"agent", "benchmark", NULL}; *key; key++) {
        g_autofree char *name = pattern_replace(&guard, json_text_at(record, *key) ?: "", "");
        if (*name)
            json_object_set_new(record, *key, json_string(name));
    }
    return record;
}

/* A new record of the run record's fields that an annotation may have. */
static json_t *run_fields_of(struct validator *validator, json_t *record)
{
    json_t *fields = json_object(), *value;
    const char *name;

    json_object_foreach (record, name, value) {
        if (g_strv_contains(naming_fields, name) || g_strv_contains(stated_fields, name))
            json_object_set(fields, name, value);
        else if (run_field_named(name))
            validator_notice(validator, "ignored '%s', which an annotation cannot change", name);
        else if (!g_strv_contains(own_fields, name))
            validator_ignore(validator, "", name);
    }
    return fields;
}

static bool check_draw(struct validator *validator, const json_t *value, const char **draw,
                       struct error *err)
{
    static struct pattern known = {"(?i)^(?:" DRAW_DECLARED "|" DRAW_SHEET_PREFIX "[0-9]{1,18})$"};

    if (value_absent(value))
        return true;
    if (!pattern_matches(&known, json_string_value(value) ?: ""))
        return value_unexpected(value, "'" DRAW_DECLARED "', or what the sheet had there", err);
    *draw = validator_keep(validator, g_ascii_strdown(json_string_value(value), -1));
    return true;
}

static bool check_own_fields(struct validator *validator, const json_t *record,
                             struct annotation *annotation, struct error *err)
{
    if (!validate_name(validator, json_object_get(record, "run_key"), &annotation->run_key, err))
        return fail_in(validator, "run_key", err);
    if (!validate_name(validator, json_object_get(record, "annotator"), &annotation->annotator,
                       err) ||
        (annotation->annotator && !annotator_check_name(annotation->annotator, err)))
        return fail_in(validator, "annotator", err);
    if (!check_draw(validator, json_object_get(record, "draw"), &annotation->draw, err))
        return fail_in(validator, "draw", err);
    return validate_prose(validator, json_object_get(record, "note"), LIMIT_PROSE_BYTES,
                          &annotation->note, err) ||
           fail_in(validator, "note", err);
}

bool is_run_key(const char *text)
{
    static struct pattern key = {"(?i)^\\d{1,9}-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\\z"};
    return pattern_matches(&key, text);
}

static bool check_names(struct validator *validator, const struct annotation *annotation,
                        struct error *err)
{
    const struct run *run = &annotation->run;
    const char *missing = !run->agent ? "agent" : !run->benchmark ? "benchmark" : "task";

    if (annotation->run_key && !is_run_key(annotation->run_key)) {
        error_set(err, ERR_INPUT, "'%.60s' is not a key from relix.runs", annotation->run_key);
        return fail_in(validator, "run_key", err);
    }
    if (annotation->run_key || (run->agent && run->benchmark && run->task))
        return true;
    error_set(err, ERR_INPUT, "missing; name the run by run_key, or by agent, benchmark and task%s",
              run->task ? " (--agent and --benchmark name them for a whole file)" : "");
    return fail_in(validator, missing, err);
}

static bool says_something(const struct annotation *annotation)
{
    const struct run *run = &annotation->run;
    return annotation->states_success || !isnan(run->score) || run->rubric ||
           !isnan(run->confidence) || run->judged || run->abstained != ABSTENTION_UNKNOWN ||
           run->tag_count || annotation->note;
}

static bool validate(struct validator *validator, json_t *record, void *out, struct error *err)
{
    struct annotation *annotation = out;
    json_auto_t *row = is_sheet_row(record) ? without_reading_aids(record) : NULL;
    json_auto_t *fields = run_fields_of(validator, row ?: record);

    if (!expand_violations(validator, fields, err) ||
        !validate_given_fields(validator, fields, err))
        return false;
    validator_keep_json(validator, json_incref(fields));
    *annotation = (struct annotation){
        .run = validator->run,
        .names_condition =
            !value_absent(json_object_get(fields, "condition")) || validator->options->condition,
        .states_success = !value_absent(json_object_get(fields, "success")),
    };
    if (!check_own_fields(validator, record, annotation, err) ||
        !check_names(validator, annotation, err))
        return false;
    validator->field = NULL;
    annotation->is_blank = !says_something(annotation);
    return !annotation->is_blank || row ||
           error_set(err, ERR_INPUT,
                     "the record says nothing; give success, score, rubric, confidence, "
                     "violations, abstained, tags or note");
}

const struct record_kind annotation_kind = {
    .plural = "annotations",
    .members = own_fields,
    .column_field = column_field,
    .validate = validate,
    .size = sizeof(struct annotation),
};
