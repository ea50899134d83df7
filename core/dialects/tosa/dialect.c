/* The definitions of tosa's ops. Only their structure is verified, not their shapes or element types. */
#include "core/dialects/dialects.h"
#include "core/dialects/tosa/tosa.h"
#include "core/dialects/utils/result_names.h"
#include "core/text/text.h"

#define CASES(...) ((const struct enum_case[]){__VA_ARGS__, {0}})

static const struct enum_def block_size_enum = {"tosa.block_size", .cases = CASES({"BLOCK_SIZE_32", 32})};
static const struct enum_def nan_mode_enum = {"tosa.nan_mode",
                                              .cases = CASES({"PROPAGATE", 1}, {"IGNORE", 2})};
static const struct enum_def resize_mode_enum = {"tosa.resize_mode",
                                                 .cases = CASES({"NEAREST_NEIGHBOR", 1}, {"BILINEAR", 2})};
static const struct enum_def rounding_mode_enum = {
    "tosa.rounding_mode", .cases = CASES({"SINGLE_ROUND", 1}, {"INEXACT_ROUND", 2}, {"DOUBLE_ROUND", 3})};

static bool is_count_valid(const struct value_group *groups, uint32_t count)
{
    for (; groups && groups->name; groups++, count--) {
        if (groups->arity == ARITY_VARIADIC)
            return true;
        if (!count)
            return false;
    }
    return !count;
}

static bool has_current_signature(const struct op *op)
{
    for (const struct attr_def *def = op->def->attrs; def && def->name; def++) {
        const struct attr *value = op_get_attr(op, def->name);
        if (value ? def->enumeration && value->kind != ATTR_ENUM : !def->optional && !def->default_text)
            return false;
    }
    return is_count_valid(op->def->operands, op->operand_count) &&
           is_count_valid(op->def->results, op->result_count);
}

/* Many ops had other operands and attributes before MLIR 22. Such an op can only be in generic form, and is
 * preserved as an unregistered op, with each attribute that has no dialect prefix as a property. */
static void preserve_older_signature(struct job *job, struct op *op)
{
    if (has_current_signature(op))
        return;
    named_attr_vec properties = {}, discardable = {};
    for (uint32_t i = 0; i < op->attr_count; i++) {
        bool has_prefix = memchr(op->attrs[i].name.data, '.', op->attrs[i].name.length);
        VEC_PUSH(&job->scratch, has_prefix ? &discardable : &properties, op->attrs[i]);
    }
    op_set_attrs(job, op, discardable.items, discardable.count);
    if (properties.count)
        op_set_properties(job, op, attr_get_dictionary(job, properties.items, properties.count));
    op_set_def(job, op, job_get_op_def(job, str_from_text(op->def->name)));
}

static bool verify_variable(struct job *job, const struct op *op)
{
    const struct type *type = tosa_get_variable_type(job, op);
    if (!type)
        return op_error(job, op,
                        "attribute 'var_shape' is %s, expected a list of sizes, with -1 for a dynamic one",
                        attr_to_text(job, op_get_attr(op, "var_shape")));
    const struct attr *value = op_get_attr(op, "initial_value");
    return !value || value->type ||
           op_error(job, op, "attribute 'initial_value' is %s, expected an attribute with a type",
                    attr_to_text(job, value));
}

/* The custom form pairs the arguments of the first region with the operands of the last group. */
static bool verify_entry_arguments(struct job *job, const struct op *op)
{
    bool is_conditional = op->def->operands->arity == ARITY_ONE;
    uint32_t input_count = op->operand_count - is_conditional,
             argument_count = op_get_body(op)->argument_count;
    return argument_count == input_count ||
           op_error(job, op, "has %u inputs, but its first region has %u arguments", input_count,
                    argument_count);
}

#define TENSOR(group_name) {.name = (group_name), .types = TYPES_IN_TENSOR}
#define VALUE(group_name) {.name = (group_name)}
#define LIST(group_name) {.name = (group_name), .arity = ARITY_VARIADIC}
#define ATTR(attr_name, class_name) {.name = (attr_name), .accepts = ATTRS_##class_name}
#define ENUM(attr_name, definition) {.name = (attr_name), .accepts = ATTRS_ENUM, .enumeration = &(definition)}
#define NAN_MODE {"nan_mode", ATTRS_ENUM, &nan_mode_enum, .default_text = "#tosa.nan_mode<PROPAGATE>"}
#define LOCAL_BOUND {.name = "local_bound", .accepts = ATTRS_BOOL, .optional = true, .default_text = "false"}

#define DEFINE(op_name, ...)                                                                                 \
    (&(const struct op_def){.name = "tosa." op_name, .upgrade = preserve_older_signature, __VA_ARGS__})
#define STANDARD_SYNTAX .parse = tosa_parse_op, .print = tosa_print_op
/* An op without effects. The arguments after its operands are further fields. */
#define PURE(op_name, result_groups, ...)                                                                    \
    DEFINE(op_name, .traits = OP_EFFECTS_LISTED, STANDARD_SYNTAX, .results = (result_groups),                \
           .operands = __VA_ARGS__)
#define PURE_PAIR(op_name, first, second, ...)                                                               \
    PURE(op_name, RESULTS(TENSOR(first), TENSOR(second)), __VA_ARGS__, .get_asm_names = name_results_by_group)
#define TENSOR_OP(op_name, ...) PURE(op_name, tensor_output, __VA_ARGS__)
#define SHAPE_OP(op_name, ...) PURE(op_name, any_output, __VA_ARGS__)

static const struct value_group tensor_output[] = {TENSOR("output"), {0}};
static const struct value_group any_output[] = {VALUE("output"), {0}};
static const struct value_group output_list[] = {LIST("output_list"), {0}};
static const struct value_group one_tensor[] = {TENSOR("input"), {0}};
static const struct value_group two_tensors[] = {TENSOR("input1"), TENSOR("input2"), {0}};
static const struct value_group one_shape[] = {VALUE("input"), {0}};
static const struct value_group two_shapes[] = {VALUE("input1"), VALUE("input2"), {0}};
static const struct value_group input_list[] = {LIST("input_list"), {0}};
static const struct value_group convolution_operands[] = {
    TENSOR("input"), TENSOR("weight"), TENSOR("bias"), TENSOR("input_zp"), TENSOR("weight_zp"), {0}};
static const struct attr_def convolution_attrs[] = {ATTR("pad", DENSE_I64),
                                                    ATTR("stride", DENSE_I64),
                                                    ATTR("dilation", DENSE_I64),
                                                    ATTR("acc_type", TYPE),
                                                    LOCAL_BOUND,
                                                    {0}};

static const struct op_def *const ops[] = {
    TENSOR_OP("abs", one_tensor),
    TENSOR_OP("add", two_tensors),
    SHAPE_OP("add_shape", two_shapes),
    PURE("apply_scale", any_output, OPERANDS(VALUE("value"), VALUE("multiplier"), VALUE("shift")),
         .attrs = ATTRS(ENUM("rounding_mode", rounding_mode_enum))),
    TENSOR_OP("argmax", one_tensor, .attrs = ATTRS(ATTR("axis", I32), NAN_MODE)),
    TENSOR_OP("arithmetic_right_shift", two_tensors, .attrs = ATTRS(ATTR("round", BOOL))),
    TENSOR_OP("avg_pool2d", OPERANDS(TENSOR("input"), TENSOR("input_zp"), TENSOR("output_zp")),
              .attrs = ATTRS(ATTR("kernel", DENSE_I64), ATTR("stride", DENSE_I64), ATTR("pad", DENSE_I64),
                             ATTR("acc_type", TYPE))),
    TENSOR_OP("bitwise_and", two_tensors),
    TENSOR_OP("bitwise_not", one_tensor),
    TENSOR_OP("bitwise_or", two_tensors),
    TENSOR_OP("bitwise_xor", two_tensors),
    TENSOR_OP("cast", one_tensor),
    TENSOR_OP("cast_from_block_scaled", OPERANDS(TENSOR("input_data"), TENSOR("input_scale")),
              .attrs = ATTRS(ENUM("block_size", block_size_enum))),
    PURE_PAIR("cast_to_block_scaled", "output_data", "output_scale", one_tensor,
              .attrs = ATTRS(ENUM("block_size", block_size_enum))),
    TENSOR_OP("ceil", one_tensor),
    TENSOR_OP("clamp", one_tensor, .attrs = ATTRS(ATTR("min_val", TYPED), ATTR("max_val", TYPED), NAN_MODE)),
    TENSOR_OP("clz", one_tensor),
    TENSOR_OP("concat", input_list, .attrs = ATTRS(ATTR("axis", I32))),
    SHAPE_OP("concat_shape", input_list),
    SHAPE_OP("const_shape", nullptr, .attrs = ATTRS(ATTR("values", ELEMENTS))),
    TENSOR_OP("conv2d", convolution_operands, .attrs = convolution_attrs),
    TENSOR_OP("conv3d", convolution_operands, .attrs = convolution_attrs),
    TENSOR_OP("cos", one_tensor),
    TENSOR_OP("depthwise_conv2d", convolution_operands, .attrs = convolution_attrs),
    SHAPE_OP("dim", one_tensor, .attrs = ATTRS(ATTR("axis", I32))),
    SHAPE_OP("div_ceil_shape", two_shapes),
    SHAPE_OP("div_floor_shape", two_shapes),
    TENSOR_OP("equal", two_tensors),
    TENSOR_OP("erf", one_tensor),
    TENSOR_OP("exp", one_tensor),
    SHAPE_OP("exp2_shape", one_shape),
    PURE_PAIR("fft2d", "output_real", "output_imag", OPERANDS(TENSOR("input_real"), TENSOR("input_imag")),
              .attrs = ATTRS(ATTR("inverse", BOOL), LOCAL_BOUND)),
    TENSOR_OP("floor", one_tensor),
    TENSOR_OP("gather", OPERANDS(TENSOR("values"), TENSOR("indices"))),
    TENSOR_OP("greater", two_tensors),
    TENSOR_OP("greater_equal", two_tensors),
    TENSOR_OP("identity", one_tensor),
    TENSOR_OP("intdiv", two_tensors),
    TENSOR_OP("log", one_tensor),
    SHAPE_OP("log2_ceil_shape", one_shape),
    SHAPE_OP("log2_floor_shape", one_shape),
    TENSOR_OP("logical_and", two_tensors),
    TENSOR_OP("logical_left_shift", two_tensors),
    TENSOR_OP("logical_not", one_tensor),
    TENSOR_OP("logical_or", two_tensors),
    TENSOR_OP("logical_right_shift", two_tensors),
    TENSOR_OP("logical_xor", two_tensors),
    TENSOR_OP("matmul", OPERANDS(TENSOR("a"), TENSOR("b"), TENSOR("a_zp"), TENSOR("b_zp"))),
    TENSOR_OP("matmul_t_block_scaled",
              OPERANDS(TENSOR("a_data"), TENSOR("a_scale"), TENSOR("b_data"), TENSOR("b_scale")),
              .attrs = ATTRS(ENUM("block_size", block_size_enum))),
    TENSOR_OP("max_pool2d", one_tensor,
              .attrs = ATTRS(ATTR("kernel", DENSE_I64), ATTR("stride", DENSE_I64), ATTR("pad", DENSE_I64),
                             NAN_MODE)),
    SHAPE_OP("max_shape", two_shapes),
    TENSOR_OP("maximum", two_tensors, .attrs = ATTRS(NAN_MODE)),
    SHAPE_OP("min_shape", two_shapes),
    TENSOR_OP("minimum", two_tensors, .attrs = ATTRS(NAN_MODE)),
    SHAPE_OP("mod_shape", two_shapes),
    TENSOR_OP("mul", OPERANDS(TENSOR("input1"), TENSOR("input2"), TENSOR("shift"))),
    SHAPE_OP("mul_shape", two_shapes),
    TENSOR_OP("negate", OPERANDS(TENSOR("input1"), TENSOR("input1_zp"), TENSOR("output_zp"))),
    TENSOR_OP("pad", OPERANDS(TENSOR("input1"), VALUE("padding"), TENSOR("pad_const"))),
    TENSOR_OP("pow", two_tensors),
    TENSOR_OP("reciprocal", one_tensor),
    TENSOR_OP("reduce_all", one_tensor, .attrs = ATTRS(ATTR("axis", I32))),
    TENSOR_OP("reduce_any", one_tensor, .attrs = ATTRS(ATTR("axis", I32))),
    TENSOR_OP("reduce_max", one_tensor, .attrs = ATTRS(ATTR("axis", I32), NAN_MODE)),
    TENSOR_OP("reduce_min", one_tensor, .attrs = ATTRS(ATTR("axis", I32), NAN_MODE)),
    TENSOR_OP("reduce_product", one_tensor, .attrs = ATTRS(ATTR("axis", I32))),
    TENSOR_OP("reduce_sum", one_tensor, .attrs = ATTRS(ATTR("axis", I32))),
    TENSOR_OP("rescale",
              OPERANDS(TENSOR("input"), TENSOR("multiplier"), TENSOR("shift"), TENSOR("input_zp"),
                       TENSOR("output_zp")),
              .attrs = ATTRS(ATTR("scale32", BOOL), ENUM("rounding_mode", rounding_mode_enum),
                             ATTR("per_channel", BOOL), ATTR("input_unsigned", BOOL),
                             ATTR("output_unsigned", BOOL))),
    TENSOR_OP("reshape", OPERANDS(TENSOR("input1"), VALUE("shape"))),
    TENSOR_OP("resize", OPERANDS(TENSOR("input"), VALUE("scale"), VALUE("offset"), VALUE("border")),
              .attrs = ATTRS(ENUM("mode", resize_mode_enum))),
    TENSOR_OP("reverse", one_tensor, .attrs = ATTRS(ATTR("axis", I32))),
    PURE_PAIR("rfft2d", "output_real", "output_imag", one_tensor, .attrs = ATTRS(LOCAL_BOUND)),
    TENSOR_OP("rsqrt", one_tensor),
    TENSOR_OP("scatter", OPERANDS(TENSOR("values_in"), TENSOR("indices"), TENSOR("input"))),
    TENSOR_OP("select", OPERANDS(TENSOR("input1"), TENSOR("input2"), TENSOR("input3"))),
    TENSOR_OP("sigmoid", one_tensor),
    TENSOR_OP("sin", one_tensor),
    TENSOR_OP("slice", OPERANDS(TENSOR("input1"), VALUE("start"), VALUE("size"))),
    SHAPE_OP("slice_shape", OPERANDS(VALUE("input"), TENSOR("start"), TENSOR("size"))),
    TENSOR_OP("sub", two_tensors),
    SHAPE_OP("sub_shape", two_shapes),
    TENSOR_OP("table", OPERANDS(TENSOR("input1"), TENSOR("table"))),
    TENSOR_OP("tanh", one_tensor),
    TENSOR_OP("tile", OPERANDS(TENSOR("input1"), VALUE("multiples"))),
    TENSOR_OP("transpose", one_tensor, .attrs = ATTRS(ATTR("perms", DENSE_I32))),
    TENSOR_OP("transpose_conv2d", convolution_operands,
              .attrs = ATTRS(ATTR("out_pad", DENSE_I64), ATTR("stride", DENSE_I64), ATTR("acc_type", TYPE),
                             LOCAL_BOUND)),
    /* MLIR has only the generic form of this op. */
    DEFINE("const", .traits = OP_EFFECTS_LISTED, .results = tensor_output,
           .attrs = ATTRS(ATTR("values", ELEMENTS))),
    DEFINE("custom", STANDARD_SYNTAX, .operands = input_list, .results = output_list,
           .attrs = ATTRS(ATTR("operator_name", STRING), ATTR("domain_name", STRING),
                          ATTR("implementation_attrs", STRING))),
    DEFINE("cond_if", .operands = OPERANDS(TENSOR("condition"), LIST("input_list")), .results = output_list,
           .regions = REGIONS({.name = "then_graph", .single_block = true},
                              {.name = "else_graph", .arity = ARITY_OPTIONAL, .single_block = true}),
           .parse = tosa_parse_if, .print = tosa_print_if, .verify = verify_entry_arguments),
    DEFINE("while_loop", .operands = input_list, .results = output_list,
           .regions = REGIONS({.name = "cond_graph", .single_block = true},
                              {.name = "body_graph", .single_block = true}),
           .parse = tosa_parse_while, .print = tosa_print_while, .verify = verify_entry_arguments),
    DEFINE("yield", .traits = OP_TERMINATOR | OP_EFFECTS_LISTED,
           .operands = OPERANDS({.name = "inputs", .arity = ARITY_VARIADIC, .effects = EFFECT_ESCAPE}),
           .assembly_format = "$inputs attr-dict `:` type($inputs)"),
    DEFINE("variable", .traits = OP_SYMBOL,
           .attrs = ATTRS(ATTR("sym_name", SYMBOL_NAME), ATTR("var_shape", ELEMENTS), ATTR("type", TYPE),
                          {.name = "initial_value", .optional = true}),
           .parse = tosa_parse_variable, .print = tosa_print_variable, .verify = verify_variable),
    DEFINE("variable_read", .results = tensor_output, .attrs = ATTRS(ATTR("name", SYMBOL_NAME)),
           .assembly_format = "$name attr-dict `:` type($output)"),
    DEFINE("variable_write", .operands = one_tensor, .attrs = ATTRS(ATTR("name", SYMBOL_NAME)),
           .assembly_format = "$name attr-dict `,` $input `:` type($input)"),
    nullptr,
};
static const struct op_def *const *const op_lists[] = {ops, nullptr};
static const struct enum_def *const enums[] = {&block_size_enum, &nan_mode_enum, &resize_mode_enum,
                                               &rounding_mode_enum, nullptr};

/* Partial, so that an op model may replace an op, and the ops of other MLIR versions pass through. */
const struct dialect tosa_dialect = {.name = "tosa", .ops = op_lists, .enums = enums, .is_partial = true};
