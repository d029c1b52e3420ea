#include "daemon/analysis/show/alignment.h"

#include <string.h>

#include "daemon/analysis/show/parting.h"

/* Longer lists are matched this many entries at a time, which bounds time and memory. */
enum { BLOCK = 1000 };

/* Of A's entries, B's, and the entry of B that each of A's is matched with. */
struct matching {
    struct entries a, b;
    const struct run_entry **partners;
};

static bool have_same_digest(const struct run_entry *a, const struct run_entry *b)
{
    return memcmp(&a->digest, &b->digest, sizeof a->digest) == 0;
}

/* One exact match outweighs two that share only the name. */
static unsigned likeness(const struct run_entry *a, const struct run_entry *b)
{
    return !g_str_equal(a->name, b->name) ? 0 : have_same_digest(a, b) ? 3 : 1;
}

/* The heaviest common subsequence, with each match as early as it can be. */
static void match_block(struct matching *matching, const struct run_entry *const *a, size_t n,
                        const struct run_entry *const *b, size_t m)
{
    g_autofree uint16_t *cells = g_new0(uint16_t, (n + 1) * (m + 1));
    uint16_t(*best)[m + 1] = (void *)cells; /* for the entries from these two places on */

    for (size_t i = n; i-- > 0;) {
        for (size_t j = m; j-- > 0;) {
            unsigned matched = best[i + 1][j + 1] + likeness(a[i], b[j]);
            best[i][j] = MAX(matched, MAX(best[i + 1][j], best[i][j + 1]));
        }
    }
    for (size_t i = 0, j = 0; i < n && j < m;) {
        unsigned weight = likeness(a[i], b[j]);
        if (weight > 0 && best[i][j] == best[i + 1][j + 1] + weight)
            matching->partners[a[i++] - matching->a.items] = b[j++];
        else if (best[i][j] == best[i + 1][j])
            i++;
        else
            j++;
    }
}

static GPtrArray *entries_between(const struct run_entry *first, const struct run_entry *end,
                                  bool calls)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (; first < end; first++) {
        if (first->is_call == calls)
            g_ptr_array_add(chosen, (void *)first);
    }
    return chosen;
}

/* Takes over both arrays. */
static void match(struct matching *matching, GPtrArray *a, GPtrArray *b)
{
    for (size_t at = 0; at < a->len && at < b->len; at += BLOCK)
        match_block(matching, (const struct run_entry **)a->pdata + at, MIN(a->len - at, BLOCK),
                    (const struct run_entry **)b->pdata + at, MIN(b->len - at, BLOCK));
    g_ptr_array_unref(a);
    g_ptr_array_unref(b);
}

/* Calls are matched first, and then the messages between two matched calls, so that wording has no
 * say in where the calls part. */
static void match_all(struct matching *matching)
{
    const struct run_entry *a = matching->a.items, *a_end = a + matching->a.count;
    const struct run_entry *b = matching->b.items, *b_end = b + matching->b.count;

    match(matching, entries_between(a, a_end, true), entries_between(b, b_end, true));
    for (size_t i = 0; i < matching->a.count; i++) {
        const struct run_entry *call = &matching->a.items[i], *partner = matching->partners[i];
        if (!partner)
            continue;
        match(matching, entries_between(a, call, false), entries_between(b, partner, false));
        a = call + 1;
        b = partner + 1;
    }
    match(matching, entries_between(a, a_end, false), entries_between(b, b_end, false));
}

static struct aligned_row row_of(const struct run_entry *a, const struct run_entry *b)
{
    struct aligned_row row = {{a, b}, a && b ? 0 : DIFFERS_ALONE};

    if (!a || !b)
        return row;
    if (a->is_call && !have_same_digest(a, b))
        row.differences |= DIFFERS_ARGUMENTS;
    if (a->failed != b->failed)
        row.differences |= DIFFERS_ERROR;
    if (strcmp(a->text, b->text) != 0 || strcmp(a->reasoning, b->reasoning) != 0 ||
        strcmp(a->error, b->error) != 0)
        row.differences |= DIFFERS_TEXT;
    return row;
}

static size_t fill_rows(const struct matching *matching, struct aligned_row *rows)
{
    const struct run_entry *b = matching->b.items;
    size_t count = 0;

    for (size_t i = 0; i < matching->a.count; i++) {
        const struct run_entry *partner = matching->partners[i];
        while (partner && b < partner)
            rows[count++] = row_of(NULL, b++);
        rows[count++] = row_of(&matching->a.items[i], partner ? b++ : NULL);
    }
    while (b < matching->b.items + matching->b.count)
        rows[count++] = row_of(NULL, b++);
    return count;
}

struct alignment alignment_make(const struct shown_run *a, const struct shown_run *b,
                                struct arena *arena)
{
    struct alignment alignment = {{a, b}, .by_actions = !a->has_messages || !b->has_messages};
    struct matching matching = {alignment.by_actions ? a->actions : a->messages,
                                alignment.by_actions ? b->actions : b->messages};

    if (alignment.by_actions && (!a->has_actions || !b->has_actions)) {
        alignment.summary = "They cannot be aligned, which takes both transcripts or the actions "
                            "of both.";
        return alignment;
    }
    struct aligned_row *rows =
        ARENA_ARRAY(arena, struct aligned_row, matching.a.count + matching.b.count);
    matching.partners = ARENA_ARRAY(arena, const struct run_entry *, matching.a.count);
    match_all(&matching);
    alignment.rows = rows;
    alignment.count = fill_rows(&matching, rows);
    parting_find(&alignment, arena);
    return alignment;
}
