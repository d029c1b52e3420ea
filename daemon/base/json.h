/* Conveniences over jansson. `json_auto_t *x` releases x at the end of its scope. */
#ifndef BASE_JSON_H
#define BASE_JSON_H
#include <jansson.h>
#include <math.h>
#include <stdbool.h>

/* The member as text, or NULL when it is absent or of another type. */
static inline const char *json_text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* The member as a number, or NAN when it is absent or of another type. */
static inline double json_number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* The member as a count, or 0 when it is absent or of another type. */
static inline size_t json_count_at(const json_t *object, const char *key)
{
    return (size_t)json_integer_value(json_object_get(object, key));
}

static inline bool json_true_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

/* Whether the member is this text. */
bool json_says(const json_t *object, const char *key, const char *text);

/* A new number, or null for one that JSON cannot hold. */
static inline json_t *json_number_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

/* The member, borrowed, after adding an empty one if there was none. */
static inline json_t *json_object_at(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

static inline json_t *json_array_at(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

/* A new array of NULL-ended texts; NULL gives an empty one. */
json_t *json_texts(const char *const *texts);

bool json_array_has_text(const json_t *array, const char *text);
/* Appends the text unless it is there already. */
void json_array_add_text(json_t *array, const char *text);

/* An array's texts with the separator between them. The caller frees it. */
char *json_join(const json_t *texts, const char *separator);

/* Compact text in which numbers keep 15 digits, so that 0.42 reads 0.42. The caller frees it
 * with g_free. */
char *json_to_text(const json_t *value);
/* The same, but a string has no quotes or escapes. */
char *json_to_plain_text(const json_t *value);
#endif
