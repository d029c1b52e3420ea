/* The streaming filter takes any bytes, and agrees with jansson on the objects that jansson takes.
 */
#include <stdlib.h>
#include <string.h>

#include "daemon/logs/limits.h"
#include "tests/fuzz/fuzz.h"
#include "tests/tools/scan_text.h"

static json_t *scan_with(const uint8_t *data, size_t size, const char *const *lines)
{
    g_autoptr(shape_t) shape = shape_new();
    shape_add(shape, "", lines);
    return scan_text(data, size, shape);
}

/* Past the nesting limit the two differ on purpose, and so they do where a '{' starts a line,
 * which among JSON Lines starts the next record. */
static bool is_comparable(const uint8_t *data, size_t size)
{
    size_t openings = 0;
    for (size_t i = 0; i < size; i++)
        openings += data[i] == '{' || data[i] == '[';
    return size && data[0] == '{' && openings <= LIMIT_NESTING && !memmem(data, size, "\n{", 2) &&
           !memchr(data, '\0', size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const whole[] = {"*", NULL};
    static const char *const every_option[] = {"agent type hash",
                                               "traj[].content head=5 after=Action:",
                                               "* head=3",
                                               "*.* as=traj",
                                               "simulations each",
                                               "simulations[].id",
                                               "raw_eval_results each",
                                               "raw_eval_results.*",
                                               NULL};
    json_auto_t *expected =
        is_comparable(data, size) ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    json_auto_t *found = scan_with(data, size, whole);

    if (expected &&
        (json_array_size(found) != 1 || !json_equal(json_array_get(found, 0), expected)))
        abort();
    json_decref(scan_with(data, size, every_option));
    return 0;
}
