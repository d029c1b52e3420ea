#include "metrics/sample/attribution.h"

#include <math.h>
#include <string.h>

/* Shares of the judged runs that differ by more than this are not alike. */
#define SHARE_TOLERANCE 0.1

static int compare_credits(const struct credit *a, const struct credit *b)
{
    return (int)a->field - (int)b->field ?: strcmp(a->annotator, b->annotator)
                                            ?: g_strcmp0(a->method, b->method);
}

/* The place of the credit's row, or where it would be inserted. */
static size_t place_of(const struct attribution *attribution, const struct credit *credit,
                       bool *found)
{
    size_t low = 0, high = attribution->count;

    *found = false;
    while (low < high && !*found) {
        size_t middle = (low + high) / 2;
        int order = compare_credits(credit, &attribution->rows[middle].credit);
        *found = order == 0;
        if (order > 0)
            low = middle + 1;
        else
            high = middle;
    }
    return high;
}

static void add_runs(struct attribution *attribution, struct credit credit, size_t runs)
{
    bool found;
    size_t place = place_of(attribution, &credit, &found);

    if (!found) {
        attribution->rows =
            g_renew(struct attribution_row, attribution->rows, attribution->count + 1);
        memmove(attribution->rows + place + 1, attribution->rows + place,
                (attribution->count++ - place) * sizeof *attribution->rows);
        attribution->rows[place] = (struct attribution_row){
            {credit.field, g_strdup(credit.annotator), g_strdup(credit.method)}};
    }
    attribution->rows[place].runs += runs;
}

void attribution_add(struct attribution *attribution, const struct run *run)
{
    bool from_log[CREDITED_FIELD_COUNT] = {
        [CREDITED_SUCCESS] = true,
        [CREDITED_SCORE] = !isnan(run->score),
        [CREDITED_CONFIDENCE] = !isnan(run->confidence),
        [CREDITED_ABSTAINED] = run->abstained != ABSTENTION_UNKNOWN,
        [CREDITED_VIOLATIONS] = run->judged,
        [CREDITED_TAGS] = run->tag_count > 0,
    };

    if (!run_status_is_measured(run->status))
        return;
    attribution->runs++;
    for (size_t i = 0; i < run->credit_count; i++) {
        add_runs(attribution, run->credits[i], 1);
        from_log[run->credits[i].field] = false;
    }
    for (int field = 0; field < CREDITED_FIELD_COUNT; field++) {
        if (from_log[field])
            add_runs(attribution, (struct credit){field, ANNOTATOR_LOG}, 1);
    }
}

struct attribution attribution_copy(const struct attribution *attribution)
{
    struct attribution copy = {.runs = attribution->runs};
    for (size_t i = 0; i < attribution->count; i++)
        add_runs(&copy, attribution->rows[i].credit, attribution->rows[i].runs);
    return copy;
}

void attribution_clear(struct attribution *attribution)
{
    for (size_t i = 0; i < attribution->count; i++) {
        g_free((char *)attribution->rows[i].credit.annotator);
        g_free((char *)attribution->rows[i].credit.method);
    }
    g_free(attribution->rows);
    *attribution = (struct attribution){0};
}

void attribution_put(GString *out, const struct attribution *attribution)
{
    pack_put_count(out, attribution->runs);
    pack_put_count(out, attribution->count);
    for (size_t i = 0; i < attribution->count; i++) {
        const struct attribution_row *row = &attribution->rows[i];
        pack_put_count(out, row->credit.field);
        pack_put_text(out, row->credit.annotator);
        pack_put_text(out, row->credit.method);
        pack_put_count(out, row->runs);
    }
}

struct attribution attribution_read(struct pack *in)
{
    struct attribution attribution = {.runs = pack_count(in, SIZE_MAX)};
    GStringChunk *text = g_string_chunk_new(256);

    for (size_t left = pack_length(in); left > 0 && !in->failed; left--) {
        struct credit credit = {pack_count(in, CREDITED_FIELD_COUNT - 1)};
        credit.annotator = pack_text(in, text) ?: "";
        credit.method = pack_text(in, text);
        add_runs(&attribution, credit, pack_count(in, attribution.runs));
    }
    g_string_chunk_free(text);
    return attribution;
}

double attribution_share(const struct attribution *attribution, const struct attribution_row *row)
{
    return (double)row->runs / (double)attribution->runs;
}

static bool is_log(const struct attribution_row *row)
{
    return strcmp(row->credit.annotator, ANNOTATOR_LOG) == 0;
}

bool attribution_has_annotator(const struct attribution *attribution)
{
    for (size_t i = 0; i < attribution->count; i++) {
        if (!is_log(&attribution->rows[i]))
            return true;
    }
    return false;
}

/* The credit's runs over those of the judge that has the most, which a sample of the runs leaves as
 * it is. -1 when its annotator judged none. */
static double weight_of(const struct attribution *attribution, const struct credit *credit)
{
    size_t most = 0, of_annotator = 0, own = 0;
    const char *annotator = NULL;
    bool is_judge = false;

    for (size_t i = 0; i < attribution->count; i++) {
        const struct attribution_row *row = &attribution->rows[i];
        if (row->credit.field != CREDITED_VIOLATIONS)
            continue;
        of_annotator = row->runs + (g_strcmp0(annotator, row->credit.annotator) ? 0 : of_annotator);
        annotator = row->credit.annotator;
        most = MAX(most, of_annotator);
        own += compare_credits(&row->credit, credit) == 0 ? row->runs : 0;
        is_judge |= strcmp(row->credit.annotator, credit->annotator) == 0;
    }
    return is_judge ? (double)own / (double)most : -1;
}

static bool judges_are_among(const struct attribution *one, const struct attribution *other)
{
    for (size_t i = 0; i < one->count; i++) {
        const struct credit *credit = &one->rows[i].credit;
        if (credit->field == CREDITED_VIOLATIONS &&
            fabs(weight_of(one, credit) - weight_of(other, credit)) > SHARE_TOLERANCE)
            return false;
    }
    return true;
}

bool attribution_same_judges(const struct attribution *one, const struct attribution *other)
{
    return judges_are_among(one, other) && judges_are_among(other, one);
}

bool attribution_looked_for(const struct attribution *attribution, const char *constraint)
{
    for (size_t i = 0; i < attribution->count; i++) {
        const struct credit *credit = &attribution->rows[i].credit;
        if (credit->field == CREDITED_VIOLATIONS && credit->method &&
            strstr(credit->method, constraint))
            return true;
    }
    return false;
}

char *attribution_describe(const struct attribution *attribution, enum credited_field field)
{
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < attribution->count; i++) {
        const struct attribution_row *row = &attribution->rows[i];
        if (row->credit.field != field)
            continue;
        g_string_append(text, text->len ? " and " : "");
        g_string_append(text, is_log(row) ? "the log" : row->credit.annotator);
        if (row->credit.method)
            g_string_append_printf(text, " (%s)", row->credit.method);
        g_string_append_printf(text, " in %zu of %zu runs", row->runs, attribution->runs);
    }
    return g_string_free(text, text->len == 0);
}
