/* XXH128 digests, which identify runs and tell when something changed. Not cryptographic. */
#ifndef BASE_DIGEST_H
#define BASE_DIGEST_H
#include <stddef.h>

#include "daemon/base/json.h"

struct digest {
    unsigned char bytes[16];
};

struct digest digest_of(const void *data, size_t size);

/* 32 hexadecimal digits, which PostgreSQL also reads as a uuid. The caller frees them. */
char *digest_to_text(struct digest digest);

/* The same for a JSON value, whatever the order of its keys. */
char *digest_json(const json_t *value);
/* The same as a UUID of version 8, which leaves its bits to the maker. */
char *digest_json_uuid(const json_t *value);
#endif
