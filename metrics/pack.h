/* The compact, portable bytes in which samples and profiles are stored. */
#ifndef METRICS_PACK_H
#define METRICS_PACK_H
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

void pack_put_count(GString *out, uint64_t count);
void pack_put_real(GString *out, double real);
void pack_put_text(GString *out, const char *text); /* may be NULL */
void pack_put_floats(GString *out, const float *floats, size_t count);

/* Frees `out`. The checksum covers `format`, so bytes of another format or version do not open. */
GBytes *pack_seal(GString *out, const char *format);

/* After a failure, every read gives 0 or NULL. */
struct pack {
    const uint8_t *at, *end;
    bool failed;
};

struct pack pack_open(const void *bytes, size_t size, const char *format);
/* True when every byte was read and nothing failed. */
bool pack_done(const struct pack *in);

/* Fails on a number above `max`. */
uint64_t pack_count(struct pack *in, uint64_t max);
/* A number of items that follow, each taking a byte or more. */
size_t pack_length(struct pack *in);
double pack_real(struct pack *in);
const char *pack_text(struct pack *in, GStringChunk *store);
/* The caller frees them. */
float *pack_floats(struct pack *in, size_t count);
#endif
