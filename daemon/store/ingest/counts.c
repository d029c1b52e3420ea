#include "daemon/store/ingest/counts.h"

#include <glib.h>

void ingest_counts_add(struct ingest_counts *sum, const struct ingest_counts *part)
{
    sum->accepted += part->accepted;
    sum->duplicates += part->duplicates;
    sum->revised += part->revised;
    sum->rejected += part->rejected;
    sum->transcripts += part->transcripts;
    sum->withdrawn += part->withdrawn;
    sum->retraction = MAX(sum->retraction, part->retraction);
    sum->revised_without_id += part->revised_without_id;
    sum->revised_other_trial += part->revised_other_trial;
    sum->outranked += part->outranked;
    sum->superseded += part->superseded;
    sum->mixed_models += part->mixed_models;
    sum->shared_trials += part->shared_trials;
    sum->under_former_names += part->under_former_names;
    for (const char *const *field = part->lost_fields; *field; field++)
        ingest_counts_add_lost_field(sum, *field);
}

void ingest_counts_add_lost_field(struct ingest_counts *counts, const char *field)
{
    size_t count = g_strv_length((char **)counts->lost_fields);
    if (field && count < MOST_LOST_FIELDS && !g_strv_contains(counts->lost_fields, field))
        counts->lost_fields[count] = field;
}
