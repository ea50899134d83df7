/* The custom syntax of gpu's ops. Private to the dialect. */
#ifndef BUFD_DIALECTS_GPU_SYNTAX_H
#define BUFD_DIALECTS_GPU_SYNTAX_H

#include "core/text/syntax.h"

/* The operand groups of gpu.launch and gpu.launch_func. Each size has a group for x, y and z. */
enum {
    LAUNCH_DEPENDENCIES,
    LAUNCH_GRID_SIZE,
    LAUNCH_BLOCK_SIZE = LAUNCH_GRID_SIZE + 3,
    LAUNCH_CLUSTER_SIZE = LAUNCH_BLOCK_SIZE + 3,
    LAUNCH_SHARED_MEMORY_SIZE = LAUNCH_CLUSTER_SIZE + 3,
    LAUNCH_KERNEL_OPERANDS,
    LAUNCH_ASYNC_OBJECT,
};

/* The entry block of gpu.launch and gpu.func ends with this many workgroup buffers, then the private ones. */
#define WORKGROUP_COUNT_ATTR "workgroup_attributions"

/* The number of arguments of a gpu.launch's body that are ids and sizes. */
uint32_t gpu_get_launch_index_count(const struct op *op);

/* The directives of the format strings: AsyncDependencies, for `async [%token]`, and OffloadingHandler. */
extern const struct directive gpu_directives[];

void gpu_parse_launch(struct op_parser *parser);
void gpu_print_launch(struct op_printer *printer, const struct op *op);
void gpu_parse_launch_func(struct op_parser *parser);
void gpu_print_launch_func(struct op_printer *printer, const struct op *op);
void gpu_parse_module(struct op_parser *parser);
void gpu_print_module(struct op_printer *printer, const struct op *op);
void gpu_parse_func(struct op_parser *parser);
void gpu_print_func(struct op_printer *printer, const struct op *op);

#endif
