/* A row of the table that `relix agreement` reads: one annotator's label on one item. */
#ifndef LOGS_RECORD_LABEL_RECORD_H
#define LOGS_RECORD_LABEL_RECORD_H
#include "daemon/logs/record/record_kind.h"

/* It owns nothing. */
struct label_row {
    const char *item, *annotator;
    const char *label; /* NULL where the cell is empty */
    struct run about;  /* any of agent, benchmark, task, group and tags */
};

extern const struct record_kind label_kind;
#endif
