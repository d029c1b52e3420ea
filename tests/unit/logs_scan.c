/* Holds the streaming filter to jansson on random valid JSON. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "tests/tools/scan_text.h"

enum { SEEDS = 4, RECORDS = 1000, DEPTH = 4 };

#define PICK(random, choices) ((choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))])

static void write_space(GRand *random, GString *out)
{
    static const char *const spaces[] = {"", "", "", " ", "\t", "\r\n  ", "\n                  "};
    g_string_append(out, PICK(random, spaces));
}

/* Runs of backslashes and quotes fall at every place in the lexer's blocks. */
static void write_string(GRand *random, GString *out)
{
    static const char *const pieces[] = {
        "a",       "plain words ",   "\\\\",        "\\\\", "\\\"", "\\n",
        "\\/",     "\\u00e9",        "é",           "模型", "u",    "{[,:",
        "\\u001f", "\\ud83d\\ude00", "\\b\\f\\r\\t"};
    static const int lengths[] = {0, 1, 2, 3, 5, 8, 20, 60, 400};

    g_string_append_c(out, '"');
    for (int left = PICK(random, lengths); left > 0; left--)
        g_string_append(out, PICK(random, pieces));
    g_string_append_c(out, '"');
}

static void write_number(GRand *random, GString *out)
{
    static const char *const edges[] = {"0",    "-0",     "-0.0",    "9223372036854775807",
                                        "1E+2", "5e-324", "1.7e308", "-9223372036854775808",
                                        "0.1e1"};
    int kind = g_rand_int_range(random, 0, 4);

    if (kind == 0)
        g_string_append(out, PICK(random, edges));
    else if (kind == 1)
        g_string_append_printf(out, "%d", (int32_t)g_rand_int(random));
    else
        g_string_append_printf(out, "%.*f", g_rand_int_range(random, 1, 19),
                               g_rand_double_range(random, -2000, 2000));
}

static void write_value(GRand *random, GString *out, int depth);

/* Names are few, so that records resemble each other in part, and repeat within an object. */
static void write_container(GRand *random, GString *out, int depth, bool is_object)
{
    static const char *const names[] = {"\"a\"", "\"b\"", "\"\\u0061\"",
                                        "\"c\"", "\"\"",  "\"a name that is not short\""};

    g_string_append_c(out, is_object ? '{' : '[');
    for (int i = 0, count = g_rand_int_range(random, 0, 5); i < count; i++) {
        g_string_append(out, i ? "," : "");
        if (is_object) {
            write_space(random, out);
            g_string_append(out, PICK(random, names));
            write_space(random, out);
            g_string_append_c(out, ':');
        }
        write_value(random, out, depth - 1);
    }
    write_space(random, out);
    g_string_append_c(out, is_object ? '}' : ']');
}

static void write_value(GRand *random, GString *out, int depth)
{
    static const char *const words[] = {"true", "false", "null"};
    int kind = g_rand_int_range(random, 0, depth ? 7 : 4);

    write_space(random, out);
    if (kind == 0)
        g_string_append(out, PICK(random, words));
    else if (kind == 1)
        write_number(random, out);
    else if (kind <= 3)
        write_string(random, out);
    else
        write_container(random, out, depth, kind >= 5);
    write_space(random, out);
}

/* Returns what jansson makes of each record. The text is longer than the lexer's window. */
static json_t *write_records(uint32_t seed, GString *out)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    json_t *records = json_array();

    for (int i = 0; i < RECORDS; i++) {
        size_t start = out->len;
        write_container(random, out, DEPTH, true);
        assert_int_equal(json_array_append_new(records, json_loads(out->str + start, 0, NULL)), 0);
        g_string_append_c(out, '\n');
    }
    return records;
}

static json_t *scan_with(const char *text, const char *const *lines)
{
    g_autoptr(shape_t) shape = shape_new();
    shape_add(shape, "", lines);
    return scan_text(text, strlen(text), shape);
}

static void test_whole_records_equal_janssons(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(GString) text = g_string_new(NULL);
        json_auto_t *expected = write_records(seed, text);
        json_auto_t *found = scan_with(text->str, (const char *[]){"*", NULL});
        assert_true(text->len > 1 << 19);
        assert_true(json_equal(found, expected));
    }
}

static void test_skipping_changes_nothing_that_is_kept(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        g_autoptr(GString) text = g_string_new(NULL);
        json_auto_t *records = write_records(seed, text);
        json_auto_t *found = scan_with(text->str, (const char *[]){"b", NULL});

        assert_int_equal(json_array_size(found), RECORDS);
        for (size_t i = 0; i < RECORDS; i++) {
            json_auto_t *expected =
                json_pack("{s:O*}", "b", json_object_get(json_array_get(records, i), "b"));
            assert_true(json_equal(json_array_get(found, i), expected));
        }
    }
}

static json_t *digests(const json_t *records, size_t layout)
{
    char *text = json_dumps(records, layout);
    json_t *found = scan_with(text, (const char *[]){"a type hash", NULL});
    free(text);
    return found;
}

static void test_a_digest_follows_content_and_not_layout(void **state)
{
    g_autoptr(GString) text = g_string_new(NULL);
    json_auto_t *records = write_records(1, text);
    json_auto_t *compact = digests(records, JSON_COMPACT);
    json_auto_t *spread = digests(records, JSON_INDENT(2) | JSON_SORT_KEYS | JSON_ENSURE_ASCII);
    json_auto_t *swapped =
        scan_with("{\"a\": [1, 2]} {\"a\": [2, 1]}", (const char *[]){"a type hash", NULL});
    (void)state;

    assert_true(json_equal(compact, spread));
    assert_string_not_equal(json_string_value(json_object_get(json_array_get(swapped, 0), "a#")),
                            json_string_value(json_object_get(json_array_get(swapped, 1), "a#")));
}

/* A long string is passed over in pieces, and an escape can lie across the end of one. */
static void test_a_long_string_ends_where_it_should(void **state)
{
    (void)state;
    for (int shift = 0; shift < 6; shift++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_append_printf(text, "{\"a\": \"%*s", shift, "");
        for (int i = 0; i < 120000; i++)
            g_string_append(text, "\\\\\\\"x");
        g_string_append(text, "\\\\\", \"b\": 1}");

        json_auto_t *found = scan_with(text->str, (const char *[]){"b", NULL});
        json_auto_t *expected = json_pack("[{s:i}]", "b", 1);
        assert_true(json_equal(found, expected));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_whole_records_equal_janssons),
        cmocka_unit_test(test_skipping_changes_nothing_that_is_kept),
        cmocka_unit_test(test_a_digest_follows_content_and_not_layout),
        cmocka_unit_test(test_a_long_string_ends_where_it_should),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
