/* Which format a source is in, by its content. */
#ifndef LOGS_RECOGNISE_H
#define LOGS_RECOGNISE_H
#include "daemon/logs/reading/reading.h"

struct recognition {
    enum { SEEN_UNKNOWN, SEEN_NOTHING, SEEN_COMPANION, SEEN_LOG } verdict;
    const struct format *format; /* of a log or a companion */
    struct source_start start;
    bool is_json;
    bool cut_short;
    struct error fault; /* the first met in its bytes or its JSON, if any */
};

/* Of `place`, only path, root and inventory are set. */
void recognise(struct recognition *seen, struct input *input, struct source_start place,
               const struct read_options *options);
void recognition_clear(struct recognition *seen);

/* Why an unknown source cannot be read, and what to do about it. */
void recognition_explain(const struct recognition *seen, struct error *err);
#endif
