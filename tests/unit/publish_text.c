/* Templates, formats, slugs and axes. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "daemon/publish/charts/axis.h"
#include "daemon/publish/slug.h"
#include "daemon/publish/template/template.h"

static char *render(const char *page, const char *data, struct error *err)
{
    const struct asset files[] = {{"web/pages/p", page}, {"web/parts/x.html", "<{{x}}>\n"}, {0}};
    struct templates *templates = templates_new(files, err);
    if (!templates)
        return NULL;
    json_auto_t *value = json_loads(data, JSON_DECODE_ANY, NULL);
    assert_non_null(value);
    GString *out = g_string_new(NULL);
    templates_render(templates, "p", value, out);
    templates_free(templates);
    return g_strchomp(g_string_free(out, FALSE));
}

static void expect(const char *page, const char *data, const char *wanted)
{
    struct error err = {0};
    g_autofree char *text = render(page, data, &err);
    assert_string_equal(text ? text : err.message, wanted);
}

static void test_values_stay_text(void **state)
{
    (void)state;
    expect("{{this}}", "\"<a href='x'>&\\\"{{this}}\"",
           "&lt;a href=&#39;x&#39;&gt;&amp;&quot;{{this}}");
    expect("{{this}}", "\"a\\u0001\\u202eb\\uffff模\"", "a\\u0001\\u202eb\ufffd模");
    expect("{{this}}", "[\"<\", 2, {\"k\": true}]", "&lt;, 2, {&quot;k&quot;:true}");
    expect("{{this|date}}", "\"<soon>\"", "&lt;soon&gt;");
}

static void test_an_absent_name_is_not_taken_from_outside(void **state)
{
    (void)state;
    expect("{{#with a}}{{#with b}}[{{x|share}}] {{../x}} {{$x}}{{/with}}{{/with}}",
           "{\"x\": 1, \"a\": {\"x\": 2, \"b\": {\"y\": 3}}}", "[] 2 1");
}

static void test_blocks_and_parts(void **state)
{
    (void)state;
    expect("{{#each this}}{{#if this}}y{{else}}n{{/if}}{{/each}}",
           "[null, false, 0, \"\", [], {}, true, 0.5, \"a\", [0]]", "nnnnnnyyyy");
    expect("{{#each a}}x{{else}}none{{/each}} {{#unless a}}empty{{/unless}}", "{}", "none empty");
    expect("{{>x}}{{>x a}}{{>x b}}{{! no }}", "{\"x\": 1, \"a\": {\"x\": 2}}", "<1><2><>");
    expect("a\n  {{#each this}}\n  {{this}}\n  {{/each}}\nb", "[1, 2]", "a\n1\n2\nb");
}

static void test_faults_name_their_line(void **state)
{
    (void)state;
    expect("\n{{a|big}}", "{}", "web/pages/p:2: no format is called 'big'");
    expect("{{#if a}}{{/each}}", "{}", "web/pages/p:1: {{#if a}} is not closed");
    expect("{{/if}}", "{}", "web/pages/p:1: {{/if}} is outside any block");
    expect("{{#for a}}", "{}", "web/pages/p:1: {{#for a}} is no block");
    expect("{{>y}}", "{}", "web/pages/p:1: web/parts/y.html is missing");
    expect("{{a", "{}", "web/pages/p:1: {{ is not closed");
}

static void test_figures(void **state)
{
    (void)state;
    expect("{{#each this}}{{this|share}} {{/each}}", "[0, 0.0005, 0.42, 0.9995, 1, -2.5]",
           "0.000 &lt;0.001 0.420 &gt;0.999 1.000 \u22122.500");
    expect("{{#each this}}{{this|percent}} {{/each}}", "[0, 0.00001, 0.042]", "0.0% &lt;0.1% 4.2%");
    expect("{{#each this}}{{this|amount}} {{/each}}", "[0.00123, 0.5, 45.64, 1234567.2, 1e300]",
           "0.00123 0.500 45.6 1,234,567 1e+300");
    expect("{{#each this}}{{this|signed}} {{/each}}", "[0.031, -0.0001, -1e-17]",
           "+0.031 \u22120.000 0.000");
    expect("{{this|amount}}", "1.06e-5", "0.0000106");
    expect("{{#each this}}{{this|operand}} {{/each}}", "[\"a/b-1\", \"$(x)\", \"-y\"]",
           "a/b-1 &#39;$(x)&#39; -- -y");
    expect("{{this|time}}", "\"2025-01-31T23:30:00-01:00\"", "2025-02-01 00:30 UTC");
}

static void test_shares_round_as_printf_does(void **state)
{
    (void)state;
    for (int i = 3; i < 3998; i++) { /* every tie, and the values between */
        g_autofree char *data = g_strdup_printf("%.17g", i / 4000.0);
        g_autofree char *wanted = g_strdup_printf("%.3f", i / 4000.0);
        expect("{{this|share}}", data, wanted);
    }
}

/* These are published addresses. */
static void test_slugs_do_not_change(void **state)
{
    (void)state;
    expect("{{#each this}}{{this|slug}} {{/each}}",
           "[\"sim-4.1_mini\", \"Lab/Model 2\", \"../x\", \"模型\", \"index\", \"nul.1\"]",
           "sim-4.1_mini lab-model-2--bca12f825805 x--d6b96a97d147 x--c98e118e0a43 "
           "x-index--1bc04b5291c2 x-nul.1--13da04cf832e");
}

static void test_slugs_are_safe_and_distinct(void **state)
{
    (void)state;
    static const char *const pieces[] = {
        "a", "A", "-",   ".",      "/", "_",
        " ", "é", "con", "--vs--", "x", "0123456789abcdef0123456789abcdef0123456789abcde"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GRegex) safe =
        g_regex_new("^[a-z0-9]+([._-][a-z0-9]+)*(--[0-9a-f]{12})?$", 0, 0, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (int i = 0; i < 20000; i++) {
        GString *name = g_string_new(NULL);
        for (int n = g_rand_int_range(random, 1, 6); n > 0; n--)
            g_string_append(name, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        char *slug = slug_of(name->str);
        const char *earlier = g_hash_table_lookup(names, slug);
        assert_string_equal(earlier ? earlier : name->str, name->str);
        assert_true(g_regex_match(safe, slug, 0, NULL));
        g_hash_table_replace(names, slug, g_string_free(name, FALSE));
    }
}

static void expect_room(struct axis axis, double least, double most)
{
    json_auto_t *view = axis_describe(&axis);
    assert_true(axis.min <= least + 1e-12 && most <= axis.max + 1e-12);
    assert_in_range(json_array_size(json_object_get(view, "ticks")), 1, 7);
}

static void test_axes_hold_their_data_and_have_ticks(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 2000; i++) {
        double a = g_rand_double(random), b = g_rand_double(random);
        double low = fmin(a, b), high = fmax(a, b), price = pow(10, 8 * a - 4);
        double start = 1.7e9 + a * 1e8, end = start + pow(10, 9 * b);
        expect_room(axis_of_shares_between("", low, high), low, high);
        expect_room(axis_of_amounts("", price, price * pow(1e6, b * b)), price,
                    price * pow(1e6, b * b));
        expect_room(axis_of_times("", start, end), start, end);
    }
    assert_true(axis_time_of("2025") == 1735689600 && axis_time_of("2025-02") == 1738368000);
    assert_true(isnan(axis_time_of("last spring")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_values_stay_text),
        cmocka_unit_test(test_an_absent_name_is_not_taken_from_outside),
        cmocka_unit_test(test_blocks_and_parts),
        cmocka_unit_test(test_faults_name_their_line),
        cmocka_unit_test(test_figures),
        cmocka_unit_test(test_shares_round_as_printf_does),
        cmocka_unit_test(test_slugs_do_not_change),
        cmocka_unit_test(test_slugs_are_safe_and_distinct),
        cmocka_unit_test(test_axes_hold_their_data_and_have_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
