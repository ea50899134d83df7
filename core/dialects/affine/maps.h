/* An affine map or set together with the operands that it is applied to: dimensions, then symbols. */
#ifndef BUFD_DIALECTS_AFFINE_MAPS_H
#define BUFD_DIALECTS_AFFINE_MAPS_H

#include "core/dialects/scf/op_def_macros.h"
#include "core/ir/rewriter.h"
#include "core/text/syntax.h"
#include "core/text/text.h"

extern const struct op_def affine_delinearize_op, affine_linearize_op;

/* The dialect's ops, by file. */
extern const struct op_def *const affine_index_ops[], *const affine_control_ops[], *const affine_memory_ops[];

static inline uint32_t map_get_input_count(const struct affine_map *map)
{
    return map->dim_count + map->symbol_count;
}

/* The map or set in an attribute that the op is known to have. */
static inline const struct affine_map *op_get_affine_map(const struct op *op, const char *name)
{
    return op_get_attr(op, name)->map;
}

/* Parses `(dimensions)[symbols]` into the operand group `group`. */
void parse_map_operands(struct op_parser *parser, uint32_t group, const struct affine_map *map);
/* Prints the attribute `name`, followed by its operands. */
void print_applied_map(struct op_printer *printer, const struct op *op, const char *name,
                       uint32_t first_operand);
bool verify_map_operand_count(struct job *job, const struct op *op, const char *name, uint32_t group);
/* Verifies the operand count, and that each operand is a valid dimension or symbol. */
bool verify_map_operands(struct job *job, const struct op *op, const char *name, uint32_t group);
/* Verifies that the operands starting at index `first` are valid dimensions and symbols of `map`. */
bool verify_dims_and_symbols(struct job *job, const struct op *op, const struct affine_map *map,
                             uint32_t first);
/* affine.apply takes any index, but no dimension as a symbol. */
bool verify_applied_symbols(struct job *job, const struct op *op, const struct affine_map *map);

/* Folds the constant operands of `group` into the map in the attribute `name`, and erases duplicate and
 * unused operands. */
bool simplify_map_operands(struct rewriter *rewriter, struct op *op, const char *name, uint32_t group);
/* Returns the maximum or minimum result of `map`, or DYNAMIC if it has none or one is not constant. */
int64_t map_get_constant_extremum(const struct affine_map *map, bool is_maximum);

#endif
