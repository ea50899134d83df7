/* JSON documents and the JSON writer must agree with jansson itself. */
#include "core/ir/job.h"
#include "proto/json_document.h"
#include "proto/json_load.h"
#include "proto/json_writer.h"
#include "proto/reply_writing.h"

#include <cmocka.h>
#include <stdlib.h>

/* Strings are copied 16 bytes at a time. */
constexpr int LONG_STRING_LENGTH = 300;

static bool compare_with_jansson(struct job *job, void *text)
{
    json_error_t error, expected_error;
    struct json_view loaded = json_document_load(job, &job->arena, str_from_text(text), &error);
    json_t *expected = json_loads(text, JSON_LOAD_FLAGS, &expected_error);
    assert_int_equal(loaded.shape != nullptr, expected != nullptr);
    if (expected) {
        json_t *actual =
            json_loads(json_view_format(job, &job->arena, loaded).data, JSON_LOAD_FLAGS, nullptr);
        assert_true(json_equal(actual, expected));
        json_decref(actual);
    } else {
        assert_string_equal(error.text, expected_error.text);
        assert_int_equal(error.column, expected_error.column);
    }
    json_decref(expected);
    return true;
}

static void expect_as_jansson(const char *text)
{
    struct job job;
    job_init(&job, nullptr, (struct job_limits){});
    assert_int_equal(job_run(&job, compare_with_jansson, (void *)text), JOB_DONE);
    job_destroy(&job);
}

static void edited_documents_load_as_in_jansson(void **)
{
    static const char document[] =
        "{\"ops\": [{\"a\":\"x\",\"b\":[{\"c\":\"0\"},{\"c\":\"1\"},{}]},\n"
        "  {\"a\":\"y\",\"b\":[{\"c\":\"\"},{\"c\":\"z\"},{}]}, \"0\", [{\"c\":1 }],"
        "{\"\\u0061\":-1.5e3,\"b\":{\"c\":\"d\"}}, true, null, 10, false], \"e\": {}}";
    static const char replacements[] = "{}[]\",:\\ 0a";
    for (size_t i = 0; i < strlen(document); i++) {
        char text[2 * sizeof document];
        snprintf(text, sizeof text, "%.*s", (int)i, document);
        expect_as_jansson(text);
        for (size_t k = 0; k <= strlen(replacements); k++) {
            for (size_t removed_count = 0; removed_count < 2; removed_count++) {
                snprintf(text, sizeof text, "%.*s%.1s%s", (int)i, document, replacements + k,
                         document + i + removed_count);
                expect_as_jansson(text);
            }
        }
    }
}

static bool compare_shapes(struct job *job, void *)
{
    struct str text = str_from_text("[{\"a\":[\"x\"]},{\"a\":[\"y\"]},{\"a\":[]}]");
    struct json_view array = json_document_load(job, &job->arena, text, nullptr);
    assert_ptr_equal(array.shape->children[0].children, array.shape->children[1].children);
    assert_ptr_not_equal(array.shape->children[0].children, array.shape->children[2].children);
    assert_string_equal(json_view_get_child(array, 1).strings[0].data, "y");
    return true;
}

static void objects_of_one_shape_share_a_tree(void **)
{
    struct job job;
    job_init(&job, nullptr, (struct job_limits){});
    assert_int_equal(job_run(&job, compare_shapes, nullptr), JOB_DONE);
    job_destroy(&job);
}

static void long_strings_load_as_in_jansson(void **)
{
    static const char *const pieces[] = {
        "",
        "\\n",
        "\\\\",
        "\\\\\\\"",
        "\\/\\b\\f\\r\\t",
        "\\u003c",
        "\\u0000",
        "\\u00e9",
        "\\uD83D\\ude00",
        "\\ud83d",
        "\\ude00",
        "\\ud83d\\u0041",
        "\\u12",
        "\\x",
        "\\u20AC",
        "\n",
        "\xC3\xA9",
        "\xF0\x9F\x98\x80",
        "\xC0\x80",
        "\xE2\x82",
        "\xED\xA0\x80",
        "\xF4\x90\x80\x80",
        "\x7F",
        "\"",
    };
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        for (int after = 0; after < 20; after++) {
            char text[8 * LONG_STRING_LENGTH];
            snprintf(text, sizeof text, "{\"a\": [\"\", {\"%*s\" : \"%*s%s%*s\"}, \"b\"], \"c\": \"%s%*s\"}",
                     LONG_STRING_LENGTH, "key", LONG_STRING_LENGTH, "x", pieces[i], after, "", pieces[i],
                     LONG_STRING_LENGTH, "y");
            expect_as_jansson(text);
        }
    }
}

static void an_error_after_a_long_string_keeps_its_column(void **)
{
    char text[2 * LONG_STRING_LENGTH];
    snprintf(text, sizeof text, "{\"a\": \"%*s\", \"a\": 1}", LONG_STRING_LENGTH, "");
    expect_as_jansson(text);
    snprintf(text, sizeof text, "[\"%*s", LONG_STRING_LENGTH, "");
    expect_as_jansson(text);
}

static size_t allocated_bytes;

static void *counting_malloc(size_t size)
{
    constexpr int OVERHEAD = 16;
    allocated_bytes += size + OVERHEAD;
    return malloc(size);
}

static void expect_within_bound(const char *text)
{
    allocated_bytes = 0;
    json_decref(json_loads(text, JSON_LOAD_FLAGS, nullptr));
    assert_in_range(allocated_bytes, 1, json_get_tree_size_bound(str_from_text(text)));
}

static void the_bound_covers_all_that_jansson_allocates(void **)
{
    static const char *const items[] = {"{}", "[]", "0", "\"\"", "1.5", "[[[[0]]]]", "{\"\":{\"\":0}}"};
    constexpr int COUNT = 1025;
    json_set_alloc_funcs(counting_malloc, free);
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        char text[16 * COUNT] = "[";
        char *end = text + 1;
        for (size_t n = 0; n < COUNT; n++)
            end += sprintf(end, "%s%c", items[i], n + 1 < COUNT ? ',' : ']');
        expect_within_bound(text);
    }
    for (int length = 0; length < COUNT; length++) {
        char text[2 * COUNT];
        snprintf(text, sizeof text, "{\"%*s\":0}", length, "");
        expect_within_bound(text);
    }
    json_set_alloc_funcs(malloc, free);
}

static bool write_string(struct job *job, void *text)
{
    buffer_append_json_string(&job->output, *(struct str *)text);
    return true;
}

static void expect_read_back(struct str text, struct str expected)
{
    struct reply_bytes written = reply_bytes_from(write_string, &text);
    json_t *read = json_loadb(written.data, written.size, JSON_DECODE_ANY | JSON_ALLOW_NUL, nullptr);
    assert_int_equal(json_string_length(read), expected.length);
    assert_memory_equal(json_string_value(read), expected.data, expected.length);
    json_decref(read);
    free(written.data);
}

static void written_strings_read_back(void **)
{
    char text[3000];
    for (size_t at = 0; at + 4 <= sizeof text; at += at < 1000 || at > 1040 ? 97 : 1) {
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = (char)(i % 128);
        mempcpy(text + at, "\xF0\x9F\x98\x80", 4);
        expect_read_back((struct str){text, sizeof text}, (struct str){text, sizeof text});
    }
    expect_read_back(str_from_text("a\xFF\xC3"), str_from_text("a\\FF\\C3"));
}

static void expect_id(const char *body, const char *expected)
{
    struct request_id id = {0};
    assert_int_equal(request_find_id(body, strlen(body), &id), *expected != '\0');
    assert_true(str_equal_text((struct str){body + id.offset, id.size}, expected));
}

static void ids_are_found_only_at_the_top(void **)
{
    expect_id("{\"module\": {\"id\": 1}, \"x\": \"id\", \"id\" : -7}", "-7");
    expect_id("{\"module\": \"\\\"id\\\": 1 {\", \"id\": \"a\\\"b\"}", "\"a\\\"b\"");
    expect_id("{\"id\": 3, \"module\": ", "3");
    expect_id("{\"id\": 1.5}", "");
    expect_id("{\"id\": \"open", "");
    expect_id("{\"id\":", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edited_documents_load_as_in_jansson),
        cmocka_unit_test(objects_of_one_shape_share_a_tree),
        cmocka_unit_test(long_strings_load_as_in_jansson),
        cmocka_unit_test(an_error_after_a_long_string_keeps_its_column),
        cmocka_unit_test(the_bound_covers_all_that_jansson_allocates),
        cmocka_unit_test(written_strings_read_back),
        cmocka_unit_test(ids_are_found_only_at_the_top),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
