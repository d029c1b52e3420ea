#include "daemon/publish/views/contest.h"

#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/figure.h"

enum { FIRST_PLACES = 3, MOST_LEADERS = 10 };

static size_t first_group_size(struct results results)
{
    return results.count > 0 ? MIN(result_place(results.items)->group_size, results.count) : 0;
}

bool results_have_contest(struct results results)
{
    return first_group_size(results) > 1;
}

json_t *contest_of(struct results results)
{
    if (!results_have_contest(results))
        return NULL;
    const struct result *first = results.items;
    size_t size = first_group_size(results), tied = 0, rivals = 0;
    json_t *others = json_array();

    for (const struct result *other = first + 1; other < first + size; other++) {
        const struct rank *place = result_place(other);
        if (place->value == 1 && ++tied < MOST_LEADERS)
            json_array_append_new(others, result_name(other));
        rivals += place->value > 1 && place->low == 1;
    }
    return json_pack("{so so sI sb sI sb sb sb}", "leader", result_name(first), "tied", others,
                     "more_tied", (json_int_t)(tied - json_array_size(others)), "sure",
                     result_place(first)->high == 1, "rivals", (json_int_t)rivals, "by_accuracy",
                     results_go_by_accuracy(results), "partial",
                     result_is_ranked(first) && first->partial, "in_group",
                     size < results.count && result_place(first + size)->value > 0);
}

json_t *contest_first_places(struct results results)
{
    bool by_accuracy = results_go_by_accuracy(results);
    json_t *rows = json_array();

    for (size_t i = 0; i < MIN(first_group_size(results), FIRST_PLACES); i++) {
        const struct result *result = &results.items[i];
        json_array_append_new(
            rows,
            json_pack(
                "{so so so*}", "result", result_caption(result), "figure",
                figure_in(result->metrics, by_accuracy ? METRIC_ACCURACY : METRIC_RELIABILITY),
                "accuracy", by_accuracy ? NULL : figure_in(result->metrics, METRIC_ACCURACY)));
    }
    return rows;
}
