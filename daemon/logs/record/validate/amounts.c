/* Numbers and verdicts, as a table's columns and the user's options say that they are written. */
#include <string.h>

#include "daemon/logs/record/validate/validator.h"

static bool is_count(const char *name)
{
    static const char *const counts[] = {"resources.tokens", "resources.model_calls",
                                         "resources.actions", "resources.tool_errors", NULL};
    return g_strv_contains(counts, name);
}

/* Where a column does not show what its mark means, the other columns decide, with a notice. They
 * never make a fraction of a count. */
static struct spelling spelling_of_column(struct validator *validator, const char *name,
                                          const char *text)
{
    struct spelling spelling = validator->spelling;
    const char *own = json_text_at(validator->decimal_marks, name);
    char mark = spelling_mark_in_doubt(text);

    if (own) {
        spelling.decimal_mark = *own;
        return spelling;
    }
    if (!mark || !spelling.decimal_mark ||
        (mark == '.' && spelling.decimal_mark == '.' && !spelling.dots_may_group))
        return spelling;
    if (is_count(name))
        return mark == spelling.decimal_mark ? (struct spelling){.dots_may_group = true} : spelling;
    if (!validator->noticed_mark)
        validator_notice(validator,
                         "the column %s does not show whether '%c' marks decimals or thousands; as "
                         "in the other columns, it is read as a mark for %s",
                         name, mark, mark == spelling.decimal_mark ? "decimals" : "thousands");
    validator->noticed_mark = true;
    return spelling;
}

bool validate_amount(struct validator *validator, const char *field, const char *part,
                     const json_t *value, double *out, struct error *err)
{
    GHashTable *scales = validator->options->scales;
    const char *cell = validator->decimal_marks ? json_string_value(value) : NULL;

    if (!scales && json_is_number(value)) {
        *out = json_number_value(value);
        return true;
    }
    bool has_mark = cell && strpbrk(cell, ".,");
    g_autofree char *name = has_mark || scales ? g_strjoin(".", field, part, NULL) : NULL;
    const double *scale = scales ? g_hash_table_lookup(scales, name) : NULL;

    if (!value_number(value,
                      has_mark ? spelling_of_column(validator, name, cell) : validator->spelling,
                      out, err))
        return false;
    *out *= scale ? *scale : 1;
    return true;
}

static bool is_among(const GPtrArray *words, const json_t *value)
{
    g_autofree char *text = json_to_plain_text(value);
    g_autofree char *folded = g_utf8_casefold(g_strstrip(text), -1);

    for (guint i = 0; words && i < words->len; i++) {
        g_autofree char *word = g_utf8_casefold(words->pdata[i], -1);
        if (g_str_equal(word, folded))
            return true;
    }
    return false;
}

bool is_verdict_word(const struct read_options *options, const json_t *value)
{
    return (options->true_words && is_among(options->true_words, value)) ||
           (options->false_words && is_among(options->false_words, value));
}

bool verdict_of(const struct read_options *options, const json_t *value, bool *out,
                struct error *err)
{
    if (is_verdict_word(options, value)) {
        *out = is_among(options->true_words, value);
        return true;
    }
    return value_boolean(value, out, err) ||
           (json_is_string(value) &&
            error_set(err, ERR_INPUT, "%s; name such words with --true and --false", err->message));
}
