#include "core/dialects/gpu/syntax.h"

#include "core/ir/symbols.h"
#include "core/text/function.h"

/* ---- Directives */

/* The dependencies are the first operand group, and the token is the last result group. */
static void parse_dependencies(struct op_parser *parser)
{
    const struct type *token =
        type_intern(parser_get_job(parser),
                    &(struct type){.kind = TYPE_OPAQUE, .source_text = str_from_text("!gpu.async.token")});
    if (accept_token(parser, "async"))
        parser_add_result(parser, parser_get_op_def(parser)->results[1].name ? 1 : 0, token);
    if (accept_token(parser, "[")) {
        parse_operand_list(parser, 0);
        parser_set_operand_type(parser, 0, token);
        parse_token(parser, "]");
    }
}

static bool has_token(const struct op *op)
{
    return op_get_result_group(op, op->def->results[1].name ? 1 : 0).count;
}

static void print_dependencies(struct op_printer *printer, const struct op *op)
{
    struct range dependencies = op_get_operand_group(op, 0);
    print_text(printer, has_token(op) ? "async" : "");
    if (dependencies.count) {
        print_text(printer, has_token(op) ? " [" : "[");
        print_operands(printer, op, dependencies);
        print_text(printer, "]");
    }
}

static const struct attr *get_default_handler(struct job *job)
{
    return attr_intern(job, &(struct attr){.kind = ATTR_OPAQUE, .text = str_from_text("#gpu.select_object")});
}

static void parse_handler(struct op_parser *parser)
{
    const struct attr *handler = get_default_handler(parser_get_job(parser));
    if (accept_token(parser, "<")) {
        handler = parse_attr(parser);
        parse_token(parser, ">");
    }
    parser_set_attr(parser, "offloadingHandler", handler);
}

static void print_handler(struct op_printer *printer, const struct op *op)
{
    const struct attr *handler = op_get_attr(op, "offloadingHandler");
    if (handler && handler != get_default_handler(printer_get_job(printer)))
        print_format(printer, "<%a>", handler);
}

const struct directive gpu_directives[] = {
    {"AsyncDependencies", parse_dependencies, print_dependencies},
    {"OffloadingHandler", parse_handler, print_handler},
    {},
};

/* ---- Clauses that several ops share */

static struct value *get_group_operand(const struct op *op, uint32_t group)
{
    struct range operands = op_get_operand_group(op, group);
    return operands.count ? op_get_operand(op, operands.first) : nullptr;
}

static void parse_shared_memory_size(struct op_parser *parser)
{
    if (accept_token(parser, "dynamic_shared_memory_size"))
        parse_operand(parser, LAUNCH_SHARED_MEMORY_SIZE);
}

static void print_shared_memory_size(struct op_printer *printer, const struct op *op)
{
    const struct value *size = get_group_operand(op, LAUNCH_SHARED_MEMORY_SIZE);
    if (size)
        print_format(printer, " dynamic_shared_memory_size %v", size);
}

/* `keyword`(%buffer : type {attributes}, ...), appended to `arguments`. If `attr_name` is not null, the
 * buffers may have attributes, which are stored under that name. Returns the number of buffers. */
static uint32_t parse_attribution(struct op_parser *parser, const char *keyword, const char *attr_name,
                                  argument_vec *arguments)
{
    struct job *job = parser_get_job(parser);
    uint32_t first = arguments->count;
    if (accept_token(parser, keyword))
        parse_argument_list(parser, ARGUMENT_TYPE | (attr_name ? ARGUMENT_ATTRS : 0), arguments);
    uint32_t count = arguments->count - first;
    const struct attr **dictionaries = ARENA_ARRAY(&job->scratch, const struct attr *, count);
    bool has_attrs = false;
    for (uint32_t i = 0; i < count; i++) {
        const struct attr *attrs = arguments->items[first + i].attrs;
        has_attrs |= attrs && attrs->count;
        dictionaries[i] = attrs ? attrs : attr_get_dictionary(job, nullptr, 0);
    }
    if (has_attrs)
        parser_set_attr(parser, attr_name, attr_get_array(job, dictionaries, count));
    return count;
}

static void parse_attributions(struct op_parser *parser, bool has_attrs, argument_vec *arguments)
{
    uint32_t count =
        parse_attribution(parser, "workgroup", has_attrs ? "workgroup_attrib_attrs" : nullptr, arguments);
    parser_set_attr(parser, WORKGROUP_COUNT_ATTR, attr_get_i64(parser_get_job(parser), count));
    parse_attribution(parser, "private", has_attrs ? "private_attrib_attrs" : nullptr, arguments);
}

static void print_attribution(struct op_printer *printer, const struct op *op, const char *keyword,
                              const char *attr_name, struct range buffers)
{
    const struct attr *dictionaries =
        op_def_find_attr(op->def, str_from_text(attr_name)) ? op_get_attr(op, attr_name) : nullptr;
    if (!buffers.count)
        return;
    print_format(printer, " %s(", keyword);
    for (uint32_t i = 0; i < buffers.count; i++) {
        const struct value *buffer = op_get_body(op)->arguments[buffers.first + i];
        print_format(printer, "%s%v : %t", i ? ", " : "", buffer, buffer->type);
        if (dictionaries && i < dictionaries->count)
            print_attr_entries(printer, dictionaries->items[i]->entries, dictionaries->items[i]->count);
    }
    print_text(printer, ")");
}

/* The buffers are the arguments from index `first` on. */
static void print_attributions(struct op_printer *printer, const struct op *op, uint32_t first)
{
    const struct attr *count = op_get_attr(op, WORKGROUP_COUNT_ATTR);
    uint32_t first_private = first + (count ? (uint32_t)count->integer : 0);
    print_attribution(printer, op, "workgroup", "workgroup_attrib_attrs",
                      (struct range){first, first_private - first});
    print_attribution(printer, op, "private", "private_attrib_attrs",
                      (struct range){first_private, op_get_body(op)->argument_count - first_private});
}

/* ---- gpu.launch and gpu.launch_func */

constexpr uint32_t INDEX_COUNT_WITHOUT_CLUSTERS = 12;
constexpr uint32_t INDEX_COUNT_WITH_CLUSTERS = 18;

/* In the order of the syntax. `first_id` and `first_size` index the arguments of gpu.launch's body. */
static const struct launch_level {
    const char *keyword;
    uint32_t first_group, first_id, first_size;
} launch_levels[] = {
    {"clusters", LAUNCH_CLUSTER_SIZE, 12, 15},
    {"blocks", LAUNCH_GRID_SIZE, 0, 6},
    {"threads", LAUNCH_BLOCK_SIZE, 3, 9},
};

uint32_t gpu_get_launch_index_count(const struct op *op)
{
    return get_group_operand(op, LAUNCH_CLUSTER_SIZE) ? INDEX_COUNT_WITH_CLUSTERS
                                                      : INDEX_COUNT_WITHOUT_CLUSTERS;
}

/* Parses the three levels. With `indices`, which receives the body's arguments, each is
 * `blocks(%x, %y, %z) in (%size = %value, ...)`, and otherwise `blocks in (%value, ...)`. */
static void parse_levels(struct op_parser *parser, struct argument *indices)
{
    for (size_t i = !peek_token(parser, "clusters"); i < COUNT_OF(launch_levels); i++) {
        const struct launch_level *level = &launch_levels[i];
        parse_token(parser, level->keyword);
        for (uint32_t dim = 0; indices && dim < 3; dim++) {
            parse_token(parser, dim ? "," : "(");
            indices[level->first_id + dim] = parse_argument(parser, 0);
        }
        if (indices)
            parse_token(parser, ")");
        parse_token(parser, "in");
        for (uint32_t dim = 0; dim < 3; dim++) {
            parse_token(parser, dim ? "," : "(");
            if (indices) {
                indices[level->first_size + dim] = parse_argument(parser, 0);
                parse_token(parser, "=");
            }
            parse_operand(parser, level->first_group + dim);
        }
        parse_token(parser, ")");
    }
}

static void print_levels(struct op_printer *printer, const struct op *op, struct value *const *indices)
{
    for (size_t i = !get_group_operand(op, LAUNCH_CLUSTER_SIZE); i < COUNT_OF(launch_levels); i++) {
        const struct launch_level *level = &launch_levels[i];
        print_format(printer, " %s", level->keyword);
        if (indices)
            print_format(printer, "(%v, %v, %v)", indices[level->first_id], indices[level->first_id + 1],
                         indices[level->first_id + 2]);
        for (uint32_t dim = 0; dim < 3; dim++) {
            print_text(printer, dim ? ", " : " in (");
            if (indices)
                print_format(printer, "%v = ", indices[level->first_size + dim]);
            print_value(printer, get_group_operand(op, level->first_group + dim));
        }
        print_text(printer, ")");
    }
}

static const char *const launch_symbols[] = {"module", "function"};

void gpu_parse_launch(struct op_parser *parser)
{
    struct job *job = parser_get_job(parser);
    struct argument indices[INDEX_COUNT_WITH_CLUSTERS] = {};
    parse_dependencies(parser);
    parse_levels(parser, indices);
    argument_vec arguments = {};
    for (size_t i = 0; i < COUNT_OF(indices) && indices[i].ref.name.length; i++) {
        indices[i].type = type_get_index(job);
        VEC_PUSH(&job->scratch, &arguments, indices[i]);
    }
    parse_shared_memory_size(parser);
    for (size_t i = 0; i < COUNT_OF(launch_symbols); i++) {
        if (!accept_token(parser, launch_symbols[i]))
            continue;
        parse_token(parser, "(");
        parse_declared_attr(parser, launch_symbols[i]);
        parse_token(parser, ")");
    }
    parse_attributions(parser, false, &arguments);
    parse_region(parser, 0, arguments.items, arguments.count);
    accept_attr_dict(parser);
}

void gpu_print_launch(struct op_printer *printer, const struct op *op)
{
    if (has_token(op) || op_get_operand_group(op, LAUNCH_DEPENDENCIES).count)
        print_text(printer, " ");
    print_dependencies(printer, op);
    print_levels(printer, op, op_get_body(op)->arguments);
    print_shared_memory_size(printer, op);
    for (size_t i = 0; i < COUNT_OF(launch_symbols); i++)
        if (op_get_attr(op, launch_symbols[i]))
            print_format(printer, " %s(%a)", launch_symbols[i], op_get_attr(op, launch_symbols[i]));
    print_attributions(printer, op, gpu_get_launch_index_count(op));
    print_text(printer, " ");
    print_region(printer, op->regions, REGION_TERMINATORS);
    print_attr_dict(printer, op, ELIDE(WORKGROUP_COUNT_ATTR, "module", "function"));
}

/* %value : type */
static void parse_operand_with_type(struct op_parser *parser, uint32_t group)
{
    struct value_ref operand = parse_value_ref(parser);
    parse_token(parser, ":");
    parser_add_operand(parser, group, operand, parse_type(parser));
}

void gpu_parse_launch_func(struct op_parser *parser)
{
    parse_dependencies(parser);
    if (accept_token(parser, "<")) {
        parse_operand_with_type(parser, LAUNCH_ASYNC_OBJECT);
        parse_token(parser, ">");
    }
    parse_declared_attr(parser, "kernel");
    parse_levels(parser, nullptr);
    const struct type *size_type =
        accept_token(parser, ":") ? parse_type(parser) : type_get_index(parser_get_job(parser));
    for (uint32_t group = LAUNCH_GRID_SIZE; group < LAUNCH_SHARED_MEMORY_SIZE; group++)
        parser_set_operand_type(parser, group, size_type);
    parse_shared_memory_size(parser);
    if (accept_token(parser, "args")) {
        parse_token(parser, "(");
        for (bool more = !peek_token(parser, ")"); more; more = accept_token(parser, ","))
            parse_operand_with_type(parser, LAUNCH_KERNEL_OPERANDS);
        parse_token(parser, ")");
    }
    accept_attr_dict(parser);
}

void gpu_print_launch_func(struct op_printer *printer, const struct op *op)
{
    print_text(printer, " ");
    print_dependencies(printer, op);
    const struct value *object = get_group_operand(op, LAUNCH_ASYNC_OBJECT);
    if (object)
        print_format(printer, "<%v : %t>", object, object->type);
    print_format(printer, " %a", op_get_attr(op, "kernel"));
    print_levels(printer, op, nullptr);
    const struct type *size_type = get_group_operand(op, LAUNCH_GRID_SIZE)->type;
    print_format(printer, size_type->kind == TYPE_INDEX ? " " : " : %t", size_type);
    print_shared_memory_size(printer, op);
    print_text(printer, " ");
    struct range operands = op_get_operand_group(op, LAUNCH_KERNEL_OPERANDS);
    for (uint32_t i = 0; i < operands.count; i++) {
        const struct value *operand = op_get_operand(op, operands.first + i);
        print_format(printer, "%s%v : %t%s", i ? ", " : "args(", operand, operand->type,
                     i + 1 == operands.count ? ")" : "");
    }
    print_attr_dict(printer, op, ELIDE("kernel"));
}

/* ---- gpu.func */

void gpu_parse_func(struct op_parser *parser)
{
    position at = parser_get_position(parser);
    argument_vec arguments = parse_function_signature(parser);
    if (arguments.count && !arguments.items[0].ref.name.length)
        parse_error(parser, at,
                    "expected named arguments, as in '%%buffer: memref<4xf32>', found only types");
    parse_attributions(parser, true, &arguments);
    if (accept_token(parser, "kernel"))
        parser_set_attr(parser, "gpu.kernel", attr_get_unit(parser_get_job(parser)));
    accept_attr_dict_with_keyword(parser);
    parse_region(parser, 0, arguments.items, arguments.count);
}

void gpu_print_func(struct op_printer *printer, const struct op *op)
{
    print_text(printer, " ");
    print_function_signature(printer, op);
    print_attributions(printer, op, function_get_type(op)->input_count);
    if (op_get_attr(op, "gpu.kernel"))
        print_text(printer, " kernel");
    print_attr_dict_with_keyword(printer, op,
                                 ELIDE("sym_name", "function_type", "arg_attrs", "res_attrs", "gpu.kernel",
                                       WORKGROUP_COUNT_ATTR, "workgroup_attrib_attrs",
                                       "private_attrib_attrs"));
    print_text(printer, " ");
    print_region(printer, op->regions, REGION_TERMINATORS);
}

/* ---- gpu.module */

void gpu_parse_module(struct op_parser *parser)
{
    parse_declared_attr(parser, "sym_name");
    if (peek_token(parser, "<"))
        parse_handler(parser);
    if (peek_token(parser, "["))
        parse_declared_attr(parser, "targets");
    accept_attr_dict_with_keyword(parser);
    struct region *body = parse_region(parser, 0, nullptr, 0);
    if (!body->first)
        region_add_block(parser_get_job(parser), body);
}

void gpu_print_module(struct op_printer *printer, const struct op *op)
{
    print_text(printer, " ");
    print_declared_attr(printer, op, "sym_name");
    if (op_get_attr(op, "offloadingHandler"))
        print_format(printer, " <%a>", op_get_attr(op, "offloadingHandler"));
    if (op_get_attr(op, "targets"))
        print_format(printer, " %a", op_get_attr(op, "targets"));
    print_attr_dict_with_keyword(printer, op, ELIDE("sym_name", "offloadingHandler", "targets"));
    print_text(printer, " ");
    print_region(printer, op->regions, REGION_ARGUMENTS | REGION_TERMINATORS);
}
