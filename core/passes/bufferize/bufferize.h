/* The passes that convert tensors to buffers, and the passes that run directly before or after them.
 * Initialize each options structure with pass_create_default_options(). */
#ifndef BUFD_PASSES_BUFFERIZE_BUFFERIZE_H
#define BUFD_PASSES_BUFFERIZE_BUFFERIZE_H

#include "core/passes/layout_option.h"
#include "core/passes/pass.h"

/* The option table in one_shot.c documents each field. */
struct one_shot_options {
    bool function_boundaries, allow_return_allocs_from_loops, allow_unknown_ops;
    bool check_parallel_regions, copy_before_write;
    int heuristic; /* enum inplace_heuristic */
    int64_t fuzzer_seed;
    bool test_analysis_only, print_conflicts, dump_alias_sets;

    int boundary_layout, unknown_layout; /* enum layout_option */
    int64_t alignment;
    bool must_infer_space, space_from_encoding;
    struct str default_space;
    struct str alloc_op, free_op, copy_op;

    struct str_list allowed_dialects, denied_dialects, allowed_ops, denied_ops;
    struct str_list selected_functions, unanalysed_functions;

    bool copies_rotating_inits; /* for other passes; see struct inplace_options */
    /* For other passes: the arguments to treat as `bufferization.writable = false`. May be null. */
    bool (*is_read_only)(const struct op *function, uint32_t argument, void *data);
    void *data;
};

struct drop_results_options {
    bool modify_public_functions;
};

struct out_params_options {
    bool add_result_attr, hoist_static_allocs, hoist_dynamic_allocs, modify_public_functions;
    bool only_without_copies;
};

struct inplace;

/* Returns the type that one-shot-bufferize would give each function after the decisions of `analysis`, by the
 * function's index in the call graph of `analysis`, without rewriting any op. The array is in the scratch
 * arena. Returns null after reporting an error. */
[[nodiscard]] const struct type **one_shot_infer_signatures(struct job *job, struct op *root,
                                                            const struct inplace *analysis,
                                                            const struct one_shot_options *options);

extern const struct pass_def one_shot_bufferize_pass;
extern const struct pass_def eliminate_empty_tensors_pass, empty_tensor_to_alloc_tensor_pass,
    convert_elementwise_to_linalg_pass;
extern const struct pass_def drop_equivalent_buffer_results_pass, buffer_results_to_out_params_pass;

#endif
