/* Ops of partially registered dialects. No verifier has checked them, so each handler checks its op's form.
 */
#include "core/interpreter/structural.h"
#include "core/text/text.h"

static void require_form(struct interpreter *interpreter, const struct op *op, uint32_t operand_count,
                         uint32_t result_count)
{
    interpreter_require_count(interpreter, op->operand_count, operand_count, "operands");
    interpreter_require_count(interpreter, op->result_count, result_count, "results");
    interpreter_require_count(interpreter, op->region_count + op->successor_count, 0,
                              "regions and successors");
}

static const struct attr *get_property(const struct op *op, const char *name)
{
    const struct attr *attr = op_get_attr(op, name);
    const struct attr *properties = op_get_properties(op);
    return attr || !properties || properties->kind != ATTR_DICTIONARY ? attr
                                                                      : dictionary_get(properties, name);
}

static void execute_const_witness(struct interpreter *interpreter, const struct op *op)
{
    require_form(interpreter, op, 0, 1);
    const struct attr *passing = get_property(op, "passing");
    if (!passing || !passing->integer)
        interpreter_raise_unsupported(interpreter, "expected 'passing = true'");
}

static void execute_require(struct interpreter *interpreter, const struct op *op)
{
    require_form(interpreter, op, 1, 1);
    if (!interpreter_get_condition(interpreter, op))
        interpreter_raise_violation(interpreter, VIOLATION_ASSERTION, "the shape constraint does not hold");
}

/* The operand is a memref that was cast to its LLVM descriptor, whose field 1 is the aligned pointer. A
 * pointer is represented as a memref of rank 0. */
static void execute_extract_value(struct interpreter *interpreter, const struct op *op)
{
    require_form(interpreter, op, 1, 1);
    const struct shaped *memref = interpreter_get_operand(interpreter, op, 0)->shaped;
    const struct attr *indices = get_property(op, "position");
    if (!memref || op->results[0]->type->kind != TYPE_OPAQUE || !indices ||
        indices->kind != ATTR_DENSE_ARRAY || indices->count != 1 || indices->ints[0] != 1)
        interpreter_raise_unsupported(
            interpreter,
            "expected position 1, the aligned pointer, of a memref's descriptor, but got position %s of '%s'",
            indices ? attr_to_text(interpreter->job, indices) : "none",
            type_to_text(interpreter->job, op_get_operand(op, 0)->type));
    struct shaped *pointer = shaped_create_view(interpreter, memref, 0);
    pointer->offset = 0;
    interpreter_set_shaped(interpreter, op->results[0], pointer);
}

static const struct shaped *get_pointer(struct interpreter *interpreter, const struct op *op, uint32_t index,
                                        const struct type *element)
{
    const struct shaped *pointer = interpreter_get_operand(interpreter, op, index)->shaped;
    if (!pointer || pointer->rank || pointer->element != element || !element->width)
        interpreter_raise_unsupported(interpreter,
                                      "expected operand #%u to be the aligned pointer of a memref of '%s'",
                                      index, type_to_text(interpreter->job, element));
    return pointer;
}

static void execute_pointer_load(struct interpreter *interpreter, const struct op *op)
{
    require_form(interpreter, op, 1, 1);
    const struct shaped *pointer = get_pointer(interpreter, op, 0, op->results[0]->type);
    interpreter_set_scalar(interpreter, op->results[0], shaped_load_at(interpreter, pointer, 0));
}

static void execute_pointer_store(struct interpreter *interpreter, const struct op *op)
{
    require_form(interpreter, op, 2, 0);
    const struct shaped *pointer = get_pointer(interpreter, op, 1, op_get_operand(op, 0)->type);
    shaped_store_at(interpreter, pointer, 0, interpreter_get_scalar(interpreter, op, 0));
}

const struct op_handler unregistered_handlers[] = {
    {"llvm.extractvalue", .execute = execute_extract_value},
    {"llvm.load", .execute = execute_pointer_load},
    {"llvm.store", .execute = execute_pointer_store},
    {"shape.const_witness", .execute = execute_const_witness},
    {"shape.cstr_require", .execute = execute_require},
    {},
};
