/* A report's site may belong to an op that a pass created, so a site only selects ops of the input. Whether
 * an edit is legal is decided on those ops alone. */
#include "proto/source_fixes.h"

#include "core/analysis/inplace/function_analysis.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/cfg.h"
#include "core/ir/symbols.h"
#include "core/ir/verify.h"
#include "core/passes/tensor/splat.h"
#include "core/passes/utils/aliasing_operand.h"
#include "core/text/scan.h"
#include "core/text/text.h"
#include "proto/excerpt.h"
#include "proto/report_reading.h"
#include "proto/source_layout.h"

constexpr uint32_t MAX_MOVED_OP_COUNT = 32;
constexpr uint32_t MAX_CHAIN_LENGTH = 256;

static void index_values(struct source_fixer *fixer, struct value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        struct str name = value_get_name(values[i]);
        if (!name.length)
            continue;
        const char *result_number = memchr(name.data, '#', name.length);
        name.length = result_number ? (size_t)(result_number - name.data) : name.length;
        *str_map_get_or_insert(&fixer->job->arena, &fixer->value_names, name) = values[i];
    }
}

bool source_fixer_init(struct source_fixer *fixer, struct job *job)
{
    *fixer = (struct source_fixer){.job = job};
    struct op *module = text_parse_module(job);
    if (!module || !verify_op_recursively(job, module))
        return false;
    fixer->dependences = dependence_analyze(job, module);
    FOR_EACH_NESTED_OP (op, module) {
        job_poll(job);
        /* The ops of an implicit region have the position of their parent. */
        if (op->location.position && !map_get(&fixer->ops, op->location.position))
            map_put(&job->arena, &fixer->ops, op->location.position, op);
        if (op_has_trait(op, OP_FUNCTION) && symbol_is_public(op))
            *str_map_get_or_insert(
                &job->arena, &fixer->public_functions,
                abbreviate_text(&job->arena, symbol_get_name(op), MAX_REPORTED_SYMBOL_LENGTH)) = op;
        index_values(fixer, op->results, op->result_count);
        for (uint32_t i = 0; i < op->region_count; i++)
            FOR_EACH_BLOCK (block, &op->regions[i])
                index_values(fixer, block->arguments, block->argument_count);
    }
    return true;
}

static position get_site_position(struct job *job, const json_t *site)
{
    return source_get_position(job, member_get_statistic(site, "line").value,
                               member_get_statistic(site, "column").value);
}

static struct op *find_site_op(struct source_fixer *fixer, const json_t *cause, const char *role)
{
    return map_get(&fixer->ops, get_site_position(fixer->job, json_object_get(cause, role)));
}

static bool is_site_value(const struct value *value, const json_t *cause, const char *role)
{
    return type_is_tensor(value->type) && value->name_length &&
           str_equal_text(value_get_name(value), member_get_text(json_object_get(cause, role), "value"));
}

static const char *describe_op(struct job *job, const struct op *op)
{
    struct str name = abbreviate_text(&job->arena, str_from_text(op->def->name), MAX_REPORTED_NAME_LENGTH);
    return arena_printf(&job->arena, "%s at line %u", name.data,
                        source_get_location(job, op->location.position).line);
}

/* ---- Inserting ops */

/* Collects the text of new ops that precede an op of the input. */
struct op_inserter {
    struct source_fixer *fixer;
    struct insertion_point point;
    const char *text;
};

static struct op_inserter create_inserter(struct source_fixer *fixer, const struct op *op)
{
    return (struct op_inserter){fixer, source_find_insertion_point(fixer->job, op), ""};
}

/* Adds an op with one result, whose new name starts with `prefix`. Returns that name. */
static const char *insert_op(struct op_inserter *inserter, const char *prefix, const char *format, ...)
    PRINTF_LIKE(3, 4);
static const char *insert_op(struct op_inserter *inserter, const char *prefix, const char *format, ...)
{
    struct source_fixer *fixer = inserter->fixer;
    struct arena *arena = &fixer->job->arena;
    const char *name;
    do
        name = arena_printf(arena, "%%%s_%u", prefix, fixer->next_name_number++);
    while (str_map_get(&fixer->value_names, str_from_text(name)));
    va_list arguments;
    va_start(arguments, format);
    const char *op_text = arena_vprintf(arena, format, arguments);
    va_end(arguments); /* NOLINT(clang-analyzer-security.VAList): va_start() precedes it */
    inserter->text =
        arena_printf(arena, "%s%.*s%s = %s%s", inserter->text, STR_ARG(inserter->point.indentation), name,
                     op_text, inserter->point.separator);
    return name;
}

/* Adds to `edits` the new ops, and the replacement of `operand` by the value `name`. */
static bool replace_operand(const struct op_inserter *inserter, const struct operand *operand,
                            const char *name, source_edit_vec *edits)
{
    struct job *job = inserter->fixer->job;
    struct str old_name = source_find_operand(job, operand);
    if (!old_name.length || op_has_closed_region(op_get_parent(operand->op)))
        return false;
    struct source_edit added[] = {
        {inserter->point.offset, 0, str_from_text(inserter->text)},
        {source_get_offset(job, old_name), (uint32_t)old_name.length, str_from_text(name)},
    };
    return source_edits_merge(&job->arena, edits,
                              &(source_edit_vec){added, COUNT_OF(added), COUNT_OF(added)});
}

/* ---- Filling a new tensor */

static const char *insert_empty_like(struct op_inserter *inserter, const struct value *tensor)
{
    struct job *job = inserter->fixer->job;
    const char *type = type_to_text(job, tensor->type), *sizes = "";
    for (uint32_t i = 0; i < tensor->type->rank; i++) {
        if (tensor->type->shape[i] != DYNAMIC)
            continue;
        const char *index = insert_op(inserter, "index", "arith.constant %u : index", i);
        const char *size = insert_op(inserter, "size", "tensor.dim %.*s, %s : %s",
                                     STR_ARG(value_get_name(tensor)), index, type);
        sizes = arena_printf(&job->arena, "%s%s%s", sizes, *sizes ? ", " : "", size);
    }
    return insert_op(inserter, "empty", "tensor.empty(%s) : %s", sizes, type);
}

static bool refill_operand(struct source_fixer *fixer, const struct operand *operand, source_edit_vec *edits)
{
    struct job *job = fixer->job;
    const struct value *tensor = operand->value;
    struct splat splat;
    if (!is_plain_tensor(tensor->type) || !match_splat(job, tensor, &splat) ||
        (storage_get_constraints(&fixer->dependences.storage, tensor) & (STORAGE_PINNED | STORAGE_EXPOSED)))
        return false;
    const struct type *element = type_get_element(tensor->type);
    if (splat.value ? splat.value->type != element || !splat.value->name_length
                    : splat.constant && splat.constant->type != element)
        return false;
    struct op_inserter inserter = create_inserter(fixer, operand->op);
    const char *name = insert_empty_like(&inserter, tensor);
    if (splat_is_defined(splat)) {
        const char *scalar = splat.value ? arena_copy_str(&job->arena, value_get_name(splat.value)).data
                                         : insert_op(&inserter, "element", "arith.constant %s",
                                                     attr_to_text(job, splat.constant));
        const char *type = type_to_text(job, tensor->type);
        name = insert_op(&inserter, "filled", "linalg.fill ins(%s : %s) outs(%s : %s) -> %s", scalar,
                         type_to_text(job, element), name, type, type);
    }
    return replace_operand(&inserter, operand, name, edits);
}

static struct proposal propose_refill(struct source_fixer *fixer, const json_t *cause, source_edit_vec *edits)
{
    const struct op *op = find_site_op(fixer, cause, "subject");
    if (!op || strcmp(member_get_text(cause, "kind"), cause_kind_get_name(CAUSE_INSERT_SLICE)) == 0)
        return (struct proposal){};
    /* Destinations follow inputs. An operand that an earlier proposal has replaced overlaps `edits`. */
    for (uint32_t i = op->operand_count; i--;)
        if (is_site_value(op_get_operand(op, i), cause, "subject") &&
            refill_operand(fixer, &op->operands[i], edits))
            return (struct proposal){
                .title = arena_printf(&fixer->job->arena, "give %s a new tensor instead of a copy of %s",
                                      describe_op(fixer->job, op),
                                      member_get_text(json_object_get(cause, "subject"), "value"))};
    return (struct proposal){};
}

/* ---- Moving reads before a write */

struct move_plan {
    struct source_fixer *fixer;
    struct op *write;
    const struct op *ops[MAX_MOVED_OP_COUNT]; /* in the block of `write`, after it, in program order */
    uint32_t op_count;
    const char *reason; /* why the move is impossible; null while it is possible */
};

/* Adds the ancestor of `op` in the block of the write, unless that precedes the write. */
static void add_moved_op(struct move_plan *plan, const struct op *op)
{
    struct job *job = plan->fixer->job;
    job_poll(job);
    op = op_find_ancestor_in_block(op, plan->write->block);
    if (plan->reason || !op || op == plan->write || op_is_before(op, plan->write))
        return;
    uint32_t index = 0;
    while (index < plan->op_count && op_is_before(plan->ops[index], op))
        index++;
    if (index < plan->op_count && plan->ops[index] == op)
        return;
    if (op_has_trait(op, OP_TERMINATOR))
        plan->reason = arena_printf(&job->arena, "%s needs the old contents, and must end its block",
                                    describe_op(job, op));
    else if (!dependence_can_move_before(&plan->fixer->dependences, op, plan->write))
        plan->reason = arena_printf(&job->arena, "side effects keep %s after %s", describe_op(job, op),
                                    describe_op(job, plan->write));
    else if (plan->op_count == MAX_MOVED_OP_COUNT)
        plan->reason = arena_printf(&job->arena, "more than %u ops would have to move before %s",
                                    MAX_MOVED_OP_COUNT, describe_op(job, plan->write));
    if (plan->reason)
        return;
    memmove(&plan->ops[index + 1], &plan->ops[index], (plan->op_count++ - index) * sizeof *plan->ops);
    plan->ops[index] = op;
}

/* Adds the ops that define what the moved ops use. A definition precedes its uses, so one backward scan
 * suffices. */
static void add_definitions(struct move_plan *plan, const struct op *read)
{
    struct job *job = plan->fixer->job;
    for (uint32_t done_count = 0; done_count < plan->op_count && !plan->reason; done_count++) {
        const struct op *root = plan->ops[plan->op_count - 1 - done_count];
        for (const struct op *op = root; op && !plan->reason; op = op_walk_next(op, root)) {
            for (uint32_t i = 0; i < op->operand_count && !plan->reason; i++) {
                const struct op *definition = op_get_operand(op, i)->op;
                if (definition == plan->write)
                    plan->reason = arena_printf(
                        &job->arena, "%s or another read of the old contents needs the result of %s",
                        describe_op(job, read), describe_op(job, plan->write));
                else if (definition && definition->block == root->block)
                    add_moved_op(plan, definition);
            }
        }
    }
}

static bool add_move_edits(const struct move_plan *plan, source_edit_vec *edits)
{
    struct job *job = plan->fixer->job;
    struct insertion_point point = source_find_insertion_point(job, plan->write);
    source_edit_vec added = {};
    for (uint32_t i = 0; i < plan->op_count; i++) {
        struct op_text text = source_find_op_text(job, plan->ops[i]);
        if (!text.text.length)
            return false;
        bool moves_lines = text.lines.length && *point.separator != ' ';
        struct str removed = moves_lines ? text.lines : text.text;
        struct str inserted =
            moves_lines ? text.lines
                        : str_from_text(arena_printf(&job->arena, "%.*s%.*s%s", STR_ARG(point.indentation),
                                                     STR_ARG(text.text), point.separator));
        VEC_PUSH(&job->arena, &added, (struct source_edit){point.offset, 0, inserted});
        VEC_PUSH(&job->arena, &added,
                 (struct source_edit){source_get_offset(job, removed), (uint32_t)removed.length, {"", 0}});
    }
    return source_edits_merge(&job->arena, edits, &added);
}

static struct proposal propose_move(struct source_fixer *fixer, const json_t *cause, source_edit_vec *edits)
{
    struct job *job = fixer->job;
    struct op *write = find_site_op(fixer, cause, "write"), *read = find_site_op(fixer, cause, "read");
    if (!write || !read)
        return (struct proposal){};
    struct move_plan plan = {.fixer = fixer, .write = write};
    while (plan.write->block && !op_find_ancestor_in_block(read, plan.write->block))
        plan.write = op_get_parent(plan.write);
    if (!plan.write->block || op_has_trait(plan.write, OP_FUNCTION) ||
        op_has_trait(op_get_parent(plan.write), OP_GRAPH_REGIONS))
        return (struct proposal){};
    add_moved_op(&plan, read);
    if (!plan.op_count && !plan.reason)
        return (struct proposal){
            .reason =
                read == write
                    ? arena_printf(&job->arena, "%s itself needs the old contents", describe_op(job, read))
                    : arena_printf(&job->arena, "%s can run after %s, in a later iteration or another block",
                                   describe_op(job, read), describe_op(job, write))};
    /* The report names one read of the overwritten tensor, but all of them must precede the write. */
    for (uint32_t i = 0; i < write->operand_count; i++)
        if (is_site_value(op_get_operand(write, i), cause, "write"))
            FOR_EACH_USE (use, op_get_operand(write, i))
                if (!op_has_trait(use->op, OP_QUERY))
                    add_moved_op(&plan, use->op);
    add_definitions(&plan, read);
    if (plan.reason || !add_move_edits(&plan, edits))
        return (struct proposal){.reason = plan.reason};
    const char *others = plan.op_count == 1 ? ""
                                            : arena_printf(&job->arena, " and %u other op%s",
                                                           plan.op_count - 1, plan.op_count == 2 ? "" : "s");
    return (struct proposal){
        .title = arena_printf(&job->arena, "move %s%s before %s",
                              describe_op(job, op_find_ancestor_in_block(read, plan.write->block)), others,
                              describe_op(job, plan.write))};
}

/* ---- Computing in a slice of the destination */

/* Returns the use of the tensor.empty in which the source of `insertion` is computed, or null. */
static const struct operand *find_empty_use(struct job *job, const struct op *insertion)
{
    const struct value *tensor = op_get_operand(insertion, 0);
    for (uint32_t i = 0; i < MAX_CHAIN_LENGTH && value_get_block(tensor) == insertion->block; i++) {
        struct aliasing_operand aliasing = get_aliasing_operand(job, tensor);
        if (!aliasing_is_write(aliasing) || aliasing.source->value->type != tensor->type)
            return nullptr;
        tensor = aliasing.source->value;
        if (op_is(tensor->op, &tensor_empty_op))
            return aliasing.source;
    }
    return nullptr;
}

/* Returns the text of the destination with its offsets, sizes and strides; empty in the generic form. */
static struct str find_slice_text(struct job *job, const struct op *insertion)
{
    constexpr int LIST_COUNT = 3;
    struct str destination = source_find_operand(job, &insertion->operands[1]), last = destination;
    if (!destination.length || source_get_next_token(job, destination).kind != '[')
        return (struct str){};
    for (int count = 0; count < LIST_COUNT && last.length; count += *last.data == ']')
        last = source_get_next_token(job, last).text;
    return (struct str){destination.data, (size_t)(last.data + last.length - destination.data)};
}

static struct proposal propose_slice(struct source_fixer *fixer, const json_t *cause, source_edit_vec *edits)
{
    struct job *job = fixer->job;
    const struct op *insertion = find_site_op(fixer, cause, "subject");
    if (!op_is(insertion, &tensor_insert_slice_op) ||
        strcmp(member_get_text(cause, "kind"), cause_kind_get_name(CAUSE_INSERT_SLICE)) != 0)
        return (struct proposal){};
    const struct value *source = op_get_operand(insertion, 0), *destination = op_get_operand(insertion, 1);
    const struct operand *use = find_empty_use(job, insertion);
    if (!use)
        return (struct proposal){.reason = "the source is not computed in a tensor.empty of its type and "
                                           "block, which a slice of the destination could replace"};
    for (uint32_t i = 1; i < insertion->operand_count; i++)
        if (!value_dominates(job, op_get_operand(insertion, i), use->op))
            return (struct proposal){.reason =
                                         arena_printf(&job->arena,
                                                      "the destination slice is not defined until after %s, "
                                                      "which starts to compute the source",
                                                      describe_op(job, use->op))};
    struct str slice = find_slice_text(job, insertion);
    if (!slice.length || !storage_can_share(&fixer->dependences.storage, source, destination) ||
        !dependence_always_reaches(&fixer->dependences, use->op, insertion))
        return (struct proposal){};
    struct op_inserter inserter = create_inserter(fixer, use->op);
    const char *name = insert_op(&inserter, "slice", "tensor.extract_slice %.*s : %s to %s", STR_ARG(slice),
                                 type_to_text(job, destination->type), type_to_text(job, source->type));
    if (!replace_operand(&inserter, use, name, edits))
        return (struct proposal){};
    return (struct proposal){.title = arena_printf(&job->arena, "let %s write the destination slice of %s",
                                                   describe_op(job, use->op), describe_op(job, insertion))};
}

/* ---- Making an argument writable */

static struct proposal propose_writable(struct source_fixer *fixer, const json_t *cause,
                                        source_edit_vec *edits)
{
    struct job *job = fixer->job;
    const json_t *argument = json_object_get(cause, "definition");
    position at = get_site_position(job, argument);
    if (!at || !json_is_true(json_object_get(cause, "read_only_argument")))
        return (struct proposal){};
    struct source_token token = source_get_next_token(job, source_get_view(job, at));
    do
        token = source_get_next_token(job, token.text);
    while (token.kind != TOKEN_END && token.kind != TOKEN_VALUE && token.kind != TOKEN_SYMBOL &&
           !str_equal_text(token.text, WRITABLE_ATTR));
    struct str setting = source_get_next_token(job, source_get_next_token(job, token.text).text).text;
    struct source_edit edit = {source_get_offset(job, setting), (uint32_t)setting.length,
                               str_from_text("true")};
    if (token.kind != TOKEN_WORD || !str_equal_text(setting, "false") ||
        !source_edits_merge(&job->arena, edits, &(source_edit_vec){&edit, 1, 1}))
        return (struct proposal){};
    return (struct proposal){.title = arena_printf(&job->arena, "mark %s {" WRITABLE_ATTR " = true}",
                                                   member_get_text(argument, "value"))};
}

struct proposal source_fixer_propose(struct source_fixer *fixer, enum source_fix_kind kind,
                                     const json_t *cause, source_edit_vec *edits)
{
    typedef struct proposal propose_function(struct source_fixer *, const json_t *, source_edit_vec *);
    static propose_function *const proposers[SOURCE_FIX_KIND_COUNT] = {
        [SOURCE_FIX_REFILL] = propose_refill,
        [SOURCE_FIX_MOVE] = propose_move,
        [SOURCE_FIX_SLICE] = propose_slice,
        [SOURCE_FIX_WRITABLE] = propose_writable,
    };
    return proposers[kind](fixer, cause, edits);
}
