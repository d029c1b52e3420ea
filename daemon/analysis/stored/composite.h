/* A struct as a value of a PostgreSQL composite type, in PostgreSQL's binary format.
 *
 * A layout is a function that names the struct's members in the order of the type's attributes.
 * The same function writes the struct and reads it back, so the two cannot disagree. PostgreSQL
 * checks the number and the types of the attributes when it receives a value. */
#ifndef ANALYSIS_STORED_COMPOSITE_H
#define ANALYSIS_STORED_COMPOSITE_H
#include "daemon/base/arena.h"

/* A row or an array that is being written or read. Its members are for composite.c alone. */
struct composite {
    GString *out; /* NULL when reading */
    size_t start, count;
    const char *at, *end;
    struct arena *arena;
    bool is_array, *failed;
};

/* It must not change the item unless composite_is_reading(). */
typedef void composite_layout(struct composite *row, void *item);

/* The caller unrefs the bytes. */
GBytes *composite_encode(composite_layout *layout, const void *item);
/* Fills in the item, with all that it points to in the arena. No bytes stand for a row of NULLs. */
bool composite_decode(composite_layout *layout, void *item, GBytes *bytes, struct arena *arena,
                      struct error *err) MUST_CHECK;
/* Makes the item what it would be once stored and read back, so that it borrows only from the
 * arena. */
void composite_keep(composite_layout *layout, void *item, struct arena *arena);

static inline bool composite_is_reading(const struct composite *row)
{
    return !row->out;
}

/* One attribute each. NULL is read as false, 0, NAN, NULL, the first name or an empty list. */
void composite_bool(struct composite *row, bool *value);
void composite_integer(struct composite *row, int64_t *value); /* bigint */
void composite_count(struct composite *row, size_t *value);    /* bigint */
/* A float8, or NULL when it is not finite. It keeps 15 digits, as JSON and CSV do, so that SQL,
 * the files and the pages all show the same number. */
void composite_real(struct composite *row, double *value);
void composite_text(struct composite *row, const char **value);
/* An enum, as the text that the NULL-ended names give it. */
void composite_enum(struct composite *row, unsigned *value, const char *const *names);
void composite_json(struct composite *row, const json_t **value);
void composite_texts(struct composite *row, const char *const **value); /* ended by NULL */
void composite_row(struct composite *row, composite_layout *layout, void *item);

/* An array of rows, given a pointer to the items and their number. */
#define COMPOSITE_ROWS(row, layout, items, count) \
    composite_rows(row, layout, (void **)&(items), &(count), sizeof *(items))
void composite_rows(struct composite *row, composite_layout *layout, void **items, size_t *count,
                    size_t item_size);

/* For an array of rows that is no array in C: open it, give each to composite_row(), and close it.
 * When reading, the array's `count` says how many there are. */
struct composite composite_open_rows(struct composite *row);
void composite_close(struct composite *array);
#endif
