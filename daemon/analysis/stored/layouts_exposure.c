#include "daemon/analysis/figures/exposure.h"
#include "daemon/analysis/stored/layouts.h"

static void layout_period(struct codec *row, void *item)
{
    struct period *period = item;
    codec_row(row, layout_estimate, &period->accuracy);
    codec_count(row, &period->runs);
    codec_count(row, &period->successes);
}

static void layout_periods(struct codec *row, void *item)
{
    struct periods *periods = item;
    codec_text(row, &periods->level);
    codec_row(row, layout_period, &periods->before);
    codec_row(row, layout_period, &periods->after);
    codec_row(row, layout_estimate, &periods->difference);
}

void layout_exposure(struct codec *row, void *item)
{
    struct exposure *exposure = item;
    struct date_exposure *dates = &exposure->by_date;
    codec_text(row, &exposure->agent);
    codec_text(row, &dates->cutoff);
    codec_count(row, &dates->undated_tasks);
    codec_row(row, layout_periods, &dates->all);
    codec_text(row, &dates->tag);
    codec_row(row, layout_estimate, &dates->within_tag);
    CODEC_ROWS(row, layout_periods, dates->levels, dates->level_count);
    codec_row(row, layout_estimate, &dates->against_controls);
    codec_texts(row, &dates->controls);
    codec_row(row, layout_estimate, &exposure->by_context);
    codec_text(row, &exposure->model);
}

void layout_exposures(struct codec *row, void *item)
{
    struct exposures *exposures = item;
    CODEC_ROWS(row, layout_exposure, exposures->items, exposures->count);
}
