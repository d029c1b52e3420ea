/* Memory for many small things that are freed together. It belongs to one thread at a time, though
 * any thread may read what it has given out. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H
#include <glib.h>
#include <stdint.h>

#include "daemon/base/error.h"
#include "daemon/base/json.h"

typedef struct arena Arena; /* for g_autoptr */

struct arena *arena_new(void);
void arena_free(struct arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Zeroed room for `count` items, and one more that can end a list. */
void *arena_array(struct arena *arena, size_t count, size_t item_size);
#define ARENA_ARRAY(arena, type, count) ((type *)arena_array(arena, count, sizeof(type)))

/* Equal texts share one copy. NULL stays NULL. */
const char *arena_text(struct arena *arena, const char *text);
const char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
/* The items as a NULL-ended list. The texts themselves are not copied. */
const char *const *arena_texts(struct arena *arena, const GPtrArray *texts);
/* Takes over the reference. */
const json_t *arena_json(struct arena *arena, json_t *value);
#endif
