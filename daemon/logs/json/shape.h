/* Which parts of a JSON value a reader uses; the scanner skips all else. A shape is a list of
 * lines, each a path and then options, separated by spaces:
 *
 *   "config"                      the member, whole
 *   "steps[].tool.name"           [] is every element of an array
 *   "usage.*.tokens"              * is every member that no other line names
 *   "steps[].text head=40"        only the start of a string
 *   "text head=40 after=Action:"  the start, and also the end from the last "Action:" on
 *   "messages type"               only its type: "", [] or {}; numbers and booleans stay
 *   "input type hash"             also sets "input#" to a hex digest of all the values in it,
 *                                 which layout and member order do not change
 *   "samples each"                its elements or members are handed over one at a time
 *   "events[].events as=events"   shaped like another path, for recursion
 *
 * A transcript is read apart from the rest, so that asking for it changes nothing else. In the
 * lines of shape_add_copies, "@" follows a member that is read a second time, into the member of
 * that name with "@": "messages@" or "response@.output". In such a copy bad UTF-8 is mended, and a
 * string keeps its first and last 100,000 bytes.
 *
 * Where a line expects an array or object and finds text or a number, that is kept. A shape is
 * not changed by scanning. */
#ifndef LOGS_JSON_SHAPE_H
#define LOGS_JSON_SHAPE_H
#include <glib.h>
#include <stdbool.h>

enum { SHAPE_BUCKETS = 32 };

typedef struct shape {
    char *key;
    size_t key_length;
    struct shape *members, *next;                          /* the named members, as a list */
    struct shape *buckets[SHAPE_BUCKETS], *next_in_bucket; /* and by shape_bucket */
    struct shape *other_members, *elements;
    const struct shape *same_as;
    struct shape *copy; /* its key ends in "@" */
    char *after;
    char *hash_key;
    size_t head;         /* 0 for whole strings */
    size_t most_members; /* the rest are skipped; 0 for no limit */
    bool whole;          /* all below it is kept */
    bool type_only, each;
    bool any_case;   /* members match in any letter case, and take the shape's spelling */
    bool first_only; /* of an array's elements */
    bool streams;    /* on a root: some path has `each` */
} shape_t;

/* The same in any letter case. */
static inline size_t shape_bucket(const char *key, size_t length)
{
    return length ? (length * 7 + key[0] + key[length - 1] * 3) % SHAPE_BUCKETS : 0;
}

struct shape *shape_new(void);
void shape_free(struct shape *shape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(shape_t, shape_free)

/* Adds NULL-ended lines, whose paths start at the path `under` ("" for the root). */
void shape_add(struct shape *root, const char *under, const char *const *lines);
void shape_add_copies(struct shape *root, const char *under, const char *const *lines);

/* Has the elements or the members at a path handed over one at a time, all shaped as its elements.
 */
void shape_list_records(struct shape *root, const char *path);

/* The shape of a member's copy. A member that nothing else names keeps only its type. */
struct shape *shape_copy_of(struct shape *object, const char *key, size_t length);

/* The shape at a path, or of one member whatever its name holds; made when it is missing. */
struct shape *shape_at(struct shape *shape, const char *path);
struct shape *shape_member(struct shape *shape, const char *key, size_t length);

/* Members to some depth, with the start of strings and of inner objects, and the first element of
 * arrays. */
struct shape *shape_new_outline(int depth);
#endif
