/* The site's writer, in states that the command line cannot bring about at will. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/base/files.h"
#include "daemon/publish/files/writer.h"

#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})

static struct error err;

static int enter_directory(void **state)
{
    *state = g_dir_make_tmp("relix-writer-XXXXXX", NULL);
    return chdir(*state);
}

static int remove_directory(void **state)
{
    files_remove_tree(*state);
    g_free(*state);
    return 0;
}

/* Writes the same text to each file. */
static bool publish(int64_t read_at, const char *text, const char *const *paths)
{
    struct writer *writer = writer_open("site", read_at, &err);
    assert_non_null(writer);
    bool ok = true;
    writer_begin_part(writer, "part", text);
    for (; ok && *paths; paths++)
        ok = writer_add(writer, *paths, text, strlen(text), &err);
    ok = ok && writer_commit(writer, &err);
    writer_close(writer);
    return ok;
}

static void put(const char *file, const char *text)
{
    assert_true(g_file_set_contents(file, text, -1, NULL));
}

static void expect(const char *file, const char *wanted)
{
    g_autofree char *text = NULL;
    g_file_get_contents(file, &text, NULL, NULL);
    assert_string_equal(text ? text : "(none)", wanted);
}

static void test_a_switch_that_fails_takes_its_new_files_back(void **state)
{
    (void)state;
    assert_true(publish(1, "one", FILES("a")));
    put("site/c", "theirs");
    assert_false(publish(2, "two", FILES("a", "b/1", "b/2", "c/1")));
    assert_string_equal(err.message, "cannot write site/c/1: Not a directory");
    expect("site/a", "one");
    assert_false(g_file_test("site/b", G_FILE_TEST_EXISTS));
    assert_true(publish(3, "three", FILES("a")));
    expect("site/c", "theirs");
}

static void test_a_switch_that_was_killed_is_completed(void **state)
{
    (void)state;
    g_autofree char *first = NULL;
    assert_true(publish(1, "one", FILES("a", "b")));
    assert_true(g_file_get_contents("site/.relix/manifest.json", &first, NULL, NULL));
    assert_true(publish(2, "two", FILES("a", "b", "new/c")));
    assert_int_equal(rename("site/.relix/manifest.json", "site/.relix/proposed.json"), 0);
    put("site/.relix/manifest.json", first);
    put("site/b", "one");

    struct writer *writer = writer_open("site", 3, &err);
    assert_false(writer_keep_part(writer, "part", "one"));
    writer_close(writer);
    assert_true(publish(3, "three", FILES("a", "b")));
    expect("site/a", "three");
    expect("site/b", "three");
    assert_false(g_file_test("site/new", G_FILE_TEST_EXISTS));
}

static void test_a_file_that_a_power_cut_emptied_is_written_again(void **state)
{
    (void)state;
    assert_true(publish(1, "one", FILES("a")));
    put("site/a", "");
    struct writer *writer = writer_open("site", 2, &err);
    assert_false(writer_keep_part(writer, "part", "one"));
    writer_close(writer);
    assert_true(publish(2, "one", FILES("a")));
    expect("site/a", "one");
}

static bool is_overtaken(int64_t read_at)
{
    struct writer *writer = writer_open("site", read_at, &err);
    bool overtaken = writer_is_overtaken(writer);
    writer_close(writer);
    return overtaken;
}

static void test_older_data_gives_way_unless_the_clock_was_wrong(void **state)
{
    (void)state;
    assert_true(publish(5, "one", FILES("a")));
    assert_true(is_overtaken(4));
    assert_false(is_overtaken(6));
    assert_true(publish(g_get_real_time() + G_TIME_SPAN_DAY, "one", FILES("a")));
    assert_false(is_overtaken(6));
}

static void test_a_manifest_cannot_lead_outside(void **state)
{
    (void)state;
    assert_true(publish(1, "one", FILES("a/b")));
    put("outside", "");
    put("site/.relix/manifest.json",
        "{\"files\": {\"../outside\": \"0:\", \"a/../../outside\": \"0:\"}}");
    assert_true(publish(2, "one", FILES("a/b")));
    expect("outside", "");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, enter_directory, remove_directory)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(test_a_switch_that_fails_takes_its_new_files_back),
        TEST(test_a_switch_that_was_killed_is_completed),
        TEST(test_a_file_that_a_power_cut_emptied_is_written_again),
        TEST(test_older_data_gives_way_unless_the_clock_was_wrong),
        TEST(test_a_manifest_cannot_lead_outside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
