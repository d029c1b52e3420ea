/* What compare, gate, plan and explain share: loading their agents, and writing out figures. */
#ifndef CLI_DECISION_H
#define CLI_DECISION_H
#include "daemon/analysis/decide/decide.h"
#include "daemon/cli/command.h"

/* clang-format off */
#define OPTION_BENCHMARK {"benchmark", "NAME", "may be left out when only one fits"}
/* clang-format on */

/* Loads one or two agents (`other` may be NULL) with fresh samples, and leaves a read-only
 * transaction open until decision_close(). */
struct inquiry *decision_open(struct invocation *call, const char *agent, const char *other,
                              struct error *err);
void decision_close(struct inquiry *inquiry);

/* Reads --metric; leaves *metric alone when it was not given. */
bool decision_metric(const struct invocation *call, enum metric *metric,
                     struct error *err) MUST_CHECK;

/* Prints the document as JSON or through `print`, and releases it. NULL is trouble. */
enum exit_status decision_print(const struct invocation *call, json_t *document,
                                void (*print)(const json_t *document));

/* "a (simulated): 50 tasks, 200 runs (3 errors)" for one of `results`. The caller frees it. */
char *decision_spell_result(const json_t *result);
/* Each of `results`, and then `adjustments`: what to know before reading any number. */
void decision_print_context(const json_t *document);
void decision_print_notes(const json_t *document);
void decision_print_bullet(int indent, const char *text);

/* Short text that is returned by value. */
struct figure {
    char text[64];
};

/* Places after the point that suit this metric's values, when they are about this large. */
int figure_decimals(const char *metric, double size);
/* "-" for NAN. */
struct figure figure_of(double value, int decimals, bool with_sign);
/* "0.32 to 0.53", from the `low` and `high` of an object; a null end has no bound. */
struct figure figure_of_interval(const json_t *estimate, int decimals, bool with_sign);

static inline size_t json_count_at(const json_t *object, const char *key)
{
    return (size_t)json_integer_value(json_object_get(object, key));
}

static inline bool json_true_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static inline bool json_says(const json_t *object, const char *key, const char *text)
{
    return g_strcmp0(json_text_at(object, key), text) == 0;
}
#endif
