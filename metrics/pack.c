#include "metrics/pack.h"

#include <math.h>

#include "metrics/seed.h"

/* Most reals in a log are absent or are whole hundredths, which take a byte or two as a count. */
enum { REAL_ABSENT, REAL_IN_FULL, REAL_HUNDREDTHS };

union real_bits {
    double real;
    uint64_t bits;
};

union float_bits {
    float real;
    uint32_t bits;
};

void pack_put_count(GString *out, uint64_t count)
{
    for (; count >= 0x80; count >>= 7)
        g_string_append_c(out, (char)(count | 0x80));
    g_string_append_c(out, (char)count);
}

static void put_word(GString *out, uint64_t word)
{
    word = GUINT64_TO_LE(word);
    g_string_append_len(out, (const char *)&word, sizeof word);
}

void pack_put_real(GString *out, double real)
{
    double hundredths = round(real * 100);
    if (isnan(real)) {
        pack_put_count(out, REAL_ABSENT);
    } else if (real >= 0 && real < 1e12 && hundredths / 100 == real) {
        pack_put_count(out, REAL_HUNDREDTHS + (uint64_t)hundredths);
    } else {
        pack_put_count(out, REAL_IN_FULL);
        put_word(out, (union real_bits){real}.bits);
    }
}

void pack_put_text(GString *out, const char *text)
{
    pack_put_count(out, text != NULL ? strlen(text) + 1 : 0);
    if (text != NULL)
        g_string_append(out, text);
}

void pack_put_floats(GString *out, const float *floats, size_t count)
{
    size_t start = out->len;
    g_string_set_size(out, start + count * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = GUINT32_TO_LE((union float_bits){floats[i]}.bits);
        memcpy(out->str + start + i * sizeof bits, &bits, sizeof bits);
    }
}

static uint64_t checksum(const void *bytes, size_t size, const char *format)
{
    return XXH3_64bits_withSeed(bytes, size, seed_with_text(0, format));
}

GBytes *pack_seal(GString *out, const char *format)
{
    put_word(out, checksum(out->str, out->len, format));
    return g_string_free_to_bytes(out);
}

static uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT64_FROM_LE(word);
}

struct pack pack_open(const void *bytes, size_t size, const char *format)
{
    if (size < sizeof(uint64_t))
        return (struct pack){.failed = true};
    size -= sizeof(uint64_t);
    const uint8_t *end = (const uint8_t *)bytes + size;
    return (struct pack){bytes, end, word_at(end) != checksum(bytes, size, format)};
}

bool pack_done(const struct pack *in)
{
    return !in->failed && in->at == in->end;
}

static const uint8_t *take(struct pack *in, size_t size)
{
    in->failed = in->failed || size > (size_t)(in->end - in->at);
    if (in->failed)
        return NULL;
    in->at += size;
    return in->at - size;
}

uint64_t pack_count(struct pack *in, uint64_t max)
{
    uint64_t count = 0;
    const uint8_t *byte;
    for (int shift = 0; shift < 64 && (byte = take(in, 1)) != NULL; shift += 7) {
        count |= (uint64_t)(*byte & 0x7f) << shift;
        if (count > max)
            break;
        if (*byte < 0x80)
            return count;
    }
    in->failed = true;
    return 0;
}

size_t pack_length(struct pack *in)
{
    return pack_count(in, in->end - in->at);
}

double pack_real(struct pack *in)
{
    uint64_t form = pack_count(in, UINT64_MAX);
    if (form >= REAL_HUNDREDTHS)
        return (double)(form - REAL_HUNDREDTHS) / 100;
    const uint8_t *bytes = form == REAL_IN_FULL ? take(in, sizeof(uint64_t)) : NULL;
    return bytes != NULL ? (union real_bits){.bits = word_at(bytes)}.real : NAN;
}

const char *pack_text(struct pack *in, GStringChunk *store)
{
    size_t size = pack_length(in);
    const uint8_t *text = size > 0 ? take(in, size - 1) : NULL;
    return text != NULL ? g_string_chunk_insert_len(store, (const char *)text, size - 1) : NULL;
}

float *pack_floats(struct pack *in, size_t count)
{
    const uint8_t *bytes = take(in, count * sizeof(uint32_t));
    if (bytes == NULL)
        return NULL;
    float *floats = g_new(float, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, bytes + i * sizeof bits, sizeof bits);
        floats[i] = (union float_bits){.bits = GUINT32_FROM_LE(bits)}.real;
    }
    return floats;
}
