/* The expected sizes and alignments are those that LLVM 22 gives the lowered types on x86-64. */
#include "core/ir/data_layout.h"
#include "core/text/text.h"
#include "tests/unit/job_fixture.h"

static const struct type *parse_test_type(struct job *job, const char *text)
{
    const struct type *type = text_parse_type(job, str_from_text(text), 0);
    assert_non_null(type);
    return type;
}

static void element_layouts_match_llvm(void **state)
{
    static const struct {
        const char *type;
        int64_t size, alignment;
    } cases[] = {
        {"i1", 1, 1},
        {"i7", 1, 1},
        {"i9", 2, 2},
        {"i17", 4, 4},
        {"i24", 4, 4},
        {"i33", 8, 8},
        {"i65", 16, 16},
        {"i128", 16, 16},
        {"i129", 32, 16},
        {"i300", 48, 16},
        {"index", 8, 8},
        {"f16", 2, 2},
        {"bf16", 2, 2},
        {"f80", 16, 16},
        {"f128", 16, 16},
        {"f8E5M2", 1, 1},
        {"f4E2M1FN", 1, 1},
        {"complex<f32>", 8, 4},
        {"complex<f80>", 32, 16},
        {"complex<i24>", 8, 4},
        {"vector<f32>", 4, 4},
        {"vector<3xf32>", 16, 16},
        {"vector<8xi1>", 1, 1},
        {"vector<9xi1>", 2, 2},
        {"vector<17xi1>", 4, 4},
        {"vector<3xi4>", 2, 2},
        {"vector<3xi24>", 16, 16},
        {"vector<3xf80>", 32, 32},
        {"vector<5xi32>", 32, 32},
        {"vector<3x3xf32>", 48, 16},
        {"vector<2x3x9xi1>", 12, 2},
        {"vector<3xindex>", 32, 32},
        {"vector<100xf32>", 512, 512},
        {"vector<8xf4E2M1FN>", 4, 4},
        {"vector<3xi65>", 32, 32},
        {"memref<f32>", 24, 8},
        {"memref<?x4xf32>", 56, 8},
        {"memref<*xf32>", 16, 8},
        {"!llvm.ptr", 8, 8},
        {"vector<[4]xf32>", DYNAMIC, DYNAMIC},
        {"!custom.type", DYNAMIC, DYNAMIC},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct element_layout layout = data_layout_get_element(parse_test_type(*state, cases[i].type));
        if (layout.size != cases[i].size || layout.alignment != cases[i].alignment)
            fail_msg("%s has size %lld and alignment %lld", cases[i].type, (long long)layout.size,
                     (long long)layout.alignment);
    }
}

static int64_t get_buffer_size(struct job *job, const char *type)
{
    return data_layout_get_buffer_size(parse_test_type(job, type));
}

static void buffer_sizes_include_padding(void **state)
{
    assert_int_equal(get_buffer_size(*state, "memref<10xvector<3xf32>>"), 160);
    assert_int_equal(get_buffer_size(*state, "memref<2xmemref<4xf32>>"), 80);
    assert_int_equal(get_buffer_size(*state, "memref<0x4xf32>"), 0);
    assert_int_equal(get_buffer_size(*state, "memref<?xf32>"), DYNAMIC);
    assert_int_equal(get_buffer_size(*state, "memref<*xf32>"), DYNAMIC);
    assert_int_equal(get_buffer_size(*state, "memref<4611686018427387904xf32>"), DYNAMIC);
}

int main(void)
{
    const struct CMUnitTest tests[] = {JOB_TEST(element_layouts_match_llvm),
                                       JOB_TEST(buffer_sizes_include_padding)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
