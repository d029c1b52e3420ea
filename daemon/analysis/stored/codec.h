/* A struct as a value of a PostgreSQL composite type, in PostgreSQL's binary format.
 *
 * A layout is a function that names the struct's members in the order of the type's attributes.
 * The same function writes the struct and reads it back, so the two cannot disagree. PostgreSQL
 * checks the number and the types of the attributes when it receives a value. */
#ifndef ANALYSIS_STORED_CODEC_H
#define ANALYSIS_STORED_CODEC_H
#include "daemon/base/arena.h"

/* A row or an array that is being written or read. Its members are for codec.c alone. */
struct codec {
    GString *out; /* NULL when reading */
    size_t start, count;
    const char *at, *end;
    struct arena *arena;
    bool is_array, *failed;
};

/* It must not change the item unless codec_is_reading(). */
typedef void codec_layout(struct codec *row, void *item);

/* The caller unrefs the bytes. */
GBytes *codec_encode(codec_layout *layout, const void *item);
/* Fills in the item, with all that it points to in the arena. No bytes stand for a row of NULLs. */
bool codec_decode(codec_layout *layout, void *item, GBytes *bytes, struct arena *arena,
                  struct error *err) MUST_CHECK;
/* Makes the item what it would be once stored and read back, so that it borrows only from the
 * arena. */
void codec_keep(codec_layout *layout, void *item, struct arena *arena);

static inline bool codec_is_reading(const struct codec *row)
{
    return !row->out;
}

/* One attribute each. NULL is read as false, 0, NAN, NULL, the first name or an empty list. */
void codec_bool(struct codec *row, bool *value);
void codec_integer(struct codec *row, int64_t *value); /* bigint */
void codec_count(struct codec *row, size_t *value);    /* bigint */
/* A float8, or NULL when it is not finite. It keeps 15 digits, as JSON and CSV do, so that SQL,
 * the files and the pages all show the same number. */
void codec_real(struct codec *row, double *value);
void codec_text(struct codec *row, const char **value);
/* An enum, as the text that the NULL-ended names give it. */
void codec_enum(struct codec *row, unsigned *value, const char *const *names);
void codec_json(struct codec *row, const json_t **value);
void codec_texts(struct codec *row, const char *const **value); /* ended by NULL */
void codec_row(struct codec *row, codec_layout *layout, void *item);

/* An array of rows, given a pointer to the items and their number. */
#define CODEC_ROWS(row, layout, items, count) \
    codec_rows(row, layout, (void **)&(items), &(count), sizeof *(items))
void codec_rows(struct codec *row, codec_layout *layout, void **items, size_t *count,
                size_t item_size);

/* For an array of rows that is no array in C: open it, give each to codec_row(), and close it.
 * When reading, the array's `count` says how many there are. */
struct codec codec_open_rows(struct codec *row);
void codec_close(struct codec *c);
#endif
