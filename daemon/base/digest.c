#include "daemon/base/digest.h"

#include <glib.h>
#include <string.h>
#include <xxhash.h>

struct digest digest_of(const void *data, size_t size)
{
    XXH128_canonical_t canonical;
    struct digest digest;

    XXH128_canonicalFromHash(&canonical, XXH3_128bits(data, size));
    memcpy(digest.bytes, canonical.digest, sizeof digest.bytes);
    return digest;
}

char *digest_to_text(struct digest digest)
{
    char *text = g_malloc(2 * sizeof digest.bytes + 1);
    for (size_t i = 0; i < sizeof digest.bytes; i++)
        snprintf(text + 2 * i, 3, "%02x", digest.bytes[i]);
    return text;
}

char *digest_json(const json_t *value)
{
    g_autofree char *text = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
    return digest_to_text(digest_of(text, strlen(text)));
}

char *digest_json_uuid(const json_t *value)
{
    g_autofree char *d = digest_json(value);
    return g_strdup_printf("%.8s-%.4s-8%.3s-8%.3s-%.12s", d, d + 8, d + 13, d + 17, d + 20);
}
