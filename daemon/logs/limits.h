/* The limits on a log, each far above real use. relix-runs(5) states them. */
#ifndef LOGS_LIMITS_H
#define LOGS_LIMITS_H

enum {
    MIB = 1 << 20,
    LIMIT_NESTING = 512,
    LIMIT_KEPT_BYTES = 48 * MIB, /* memory for the parts of one record that a reader uses */
    LIMIT_ROW_BYTES = 16 * MIB,  /* of CSV */
    LIMIT_NAME_BYTES = 500,      /* names go into B-tree keys */
    LIMIT_PROSE_BYTES = 2000,    /* reasons, evidence and criteria are cut, not refused */
    LIMIT_DETAILS_BYTES = 16384,
    LIMIT_ACTIONS = 100000,
    LIMIT_TRIALS_IN_LIST = 10000,
    LIMIT_TASK_COUNT = 1000000,
    LIMIT_LIST = 1000,                  /* resources, tags, violations or rubric items of one run */
    LIMIT_COPIED_BYTES = 64 * MIB,      /* memory for one record's transcript, while it is read */
    LIMIT_HELD_TRANSCRIPTS = 256 * MIB, /* of a log whose runs are known only at its end */
    LIMIT_TRANSCRIPT_BYTES = 8 * MIB,
    LIMIT_SIBLING_TEXT = MIB,
    LIMIT_MESSAGES = 10000,
    LIMIT_TEXT_BYTES = 32768, /* of one text in a transcript */
    LIMIT_REJECTS_IN_A_ROW = 100000,
    /* Compressed data may expand to the allowance plus the ratio times its own size. */
    LIMIT_EXPANSION_ALLOWANCE = 512 * MIB,
    LIMIT_EXPANSION_RATIO = 500,
    LIMIT_UNSEEKABLE_ZIP = 256 * MIB,
};

#define LIMIT_TRIAL 9e15      /* a double holds every whole number up to here */
#define LIMIT_MAGNITUDE 1e100 /* of scores and resources, so that sums of squares stay finite */
#endif
