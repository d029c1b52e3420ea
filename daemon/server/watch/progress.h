/* What of a watched file is new, judged from its row in relix_store.watched_files. */
#ifndef SERVER_WATCH_PROGRESS_H
#define SERVER_WATCH_PROGRESS_H
#include "daemon/logs/read.h"
#include "daemon/server/watch/tree.h"

enum change {
    FILE_UNCHANGED,
    FILE_TOUCHED, /* the same bytes under a new stamp */
    FILE_TO_READ,
};

struct progress {
    enum change change;
    struct resume_point from;
    json_t *row; /* to store once the file has been read; the caller releases it */
};

/* The key of the file's row. The caller frees it. */
char *progress_key(const struct watched_file *file);

/* `known` is the file's last row, or an empty object. Fails if the file cannot be read. */
bool progress_judge(const struct watched_file *file, const json_t *known, struct progress *progress,
                    struct error *err) MUST_CHECK;

/* The steps of a reading. The bytes are hashed before their runs are read, so that a rewrite
 * meanwhile shows the next time. */
void progress_note_start(json_t *row, const struct watched_file *file);
void progress_note_end(json_t *row, const struct watched_file *file, struct resume_point resume,
                       const struct inventory *inventory);

bool progress_can_resume(const json_t *row);

/* Tells the tree what the row knows: whether the file grows, and which siblings matter to it. */
void progress_update_tree(const json_t *row, struct tree *tree, struct watched_file *file);
#endif
