/* The codec of the stored figures, and numbers as text. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "daemon/analysis/figures/result.h"
#include "daemon/analysis/number_text.h"
#include "daemon/analysis/stored/layouts.h"

static struct estimate random_estimate(GRand *random)
{
    double value = g_rand_double(random) * pow(10, g_rand_int_range(random, -9, 12));
    switch (g_rand_int_range(random, 0, 3)) {
    case 0:
        return (struct estimate){"no run \u00e9", NAN, NAN, NAN, NAN};
    case 1:
        return (struct estimate){NULL, -value, -INFINITY, INFINITY, NAN, 1};
    default:
        return (struct estimate){NULL, value, value / 3, value * 7, value / 9, g_rand_int(random)};
    }
}

static struct result random_result(GRand *random)
{
    static const char *const notes[] = {"one", "", "{\"two\", NULL}", NULL};
    struct result result = {"agent", g_rand_boolean(random) ? "" : NULL,
                            .adjustments = notes + g_rand_int_range(random, 0, 4)};

    result.rank = g_rand_boolean(random) ? (struct rank){2, 1, 3, g_rand_int_range(random, 0, 3), 4}
                                         : (struct rank){.unranked = "too few tasks"};
    for (int m = 0; m < METRIC_COUNT; m++) {
        result.components.has[m] = g_rand_boolean(random);
        result.reported.has[m] = g_rand_boolean(random);
        result.metrics[m] = random_estimate(random);
    }
    return result;
}

static void expect_15_digits(double read, double written)
{
    g_autofree char *ours = g_strdup_printf("%.15g", read);
    g_autofree char *theirs = g_strdup_printf("%.15g", written);
    assert_string_equal(ours, theirs);
    assert_true(isnan(read) || read == g_ascii_strtod(theirs, NULL));
}

static void expect_estimate(const struct estimate *read, const struct estimate *written)
{
    assert_int_equal(g_strcmp0(read->unmeasured, written->unmeasured), 0);
    expect_15_digits(read->value, written->value);
    expect_15_digits(read->low, written->low);
    expect_15_digits(read->high, written->high);
    expect_15_digits(read->se, written->se);
    assert_int_equal(read->tasks, written->tasks);
}

static void test_a_result_is_read_as_it_was_written(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        g_autoptr(Arena) arena = arena_new();
        struct result written = random_result(random), read = written;

        codec_keep(layout_result, &read, arena);
        assert_int_equal(g_strcmp0(read.benchmark, written.benchmark), 0);
        assert_true(g_strv_equal(read.adjustments, written.adjustments));
        assert_memory_equal(&read.rank, &written.rank, sizeof read.rank);
        assert_true(metric_set_equal(&read.components, &written.components));
        assert_true(metric_set_equal(&read.reported, &written.reported));
        for (int m = 0; m < METRIC_COUNT; m++) {
            if (written.reported.has[m])
                expect_estimate(&read.metrics[m], &written.metrics[m]);
            else
                assert_false(result_has(&read, m));
        }
    }
}

static void test_numbers_beside_a_power_of_ten_keep_15_digits(void **state)
{
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    for (int power = -12; power <= 17; power++) {
        for (int steps = -40; steps <= 40; steps++) {
            double value = pow(10, power) * (1 + steps * 0x1p-52);
            struct result read = {.reported.has[0] = true, .metrics[0] = {NULL, value}};
            codec_keep(layout_result, &read, arena);
            expect_15_digits(read.metrics[0].value, value);
        }
    }
}

static void test_cut_bytes_and_another_layout_are_refused(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(Arena) arena = arena_new();
    struct result result = random_result(random), read = {0};
    g_autoptr(GBytes) whole = codec_encode(layout_result, &result);
    struct error err;

    for (size_t size = 1; size < g_bytes_get_size(whole); size += 7) {
        g_autoptr(GBytes) cut = g_bytes_new(g_bytes_get_data(whole, NULL), size);
        assert_false(codec_decode(layout_result, &read, cut, arena, &err));
    }
    assert_false(codec_decode(layout_run_counts, &read.runs, whole, arena, &err));
    assert_string_equal(err.message, "the stored figures are damaged");
}

static void test_plain_numbers_are_rounded_as_printf_does(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 10000; round++) {
        double number = g_rand_int_range(random, -4000, 4000) / 16.0 * (round % 2 ? 1 : M_PI);
        int places = round % 7;
        g_autofree char *printed = g_strdup_printf("%.*f", places, number);
        assert_string_equal(number_fixed(number, places, NUMBER_PLAIN).text, printed);
    }
    assert_string_equal(number_fixed(-1234.5, 1, NUMBER_TYPESET).text, "\u22121,234.5");
    assert_string_equal(
        number_interval(&(struct estimate){.low = 2, .high = INFINITY}, 0, NUMBER_SIGNED).text,
        "+2 or more");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_result_is_read_as_it_was_written),
        cmocka_unit_test(test_numbers_beside_a_power_of_ten_keep_15_digits),
        cmocka_unit_test(test_cut_bytes_and_another_layout_are_refused),
        cmocka_unit_test(test_plain_numbers_are_rounded_as_printf_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
