#include "core/text/generic.h"

#include "core/support/name_matcher.h"
#include "core/text/assembly_format.h"
#include "core/text/text.h"

/* ---- Names */

/* The names of ops and attributes in MLIR 17 to 21. Ops whose syntax was only extended take both forms, and
 * have an `upgrade` callback. */
static const struct renaming {
    const char *old, *current;
} renamings[] = {
    {"arith.maxf", "arith.maximumf"},
    {"arith.minf", "arith.minimumf"},
    {"bufferization.to_memref", "bufferization.to_buffer"},
    {"tensor.pack", "linalg.pack"},
    {"tensor.unpack", "linalg.unpack"},
    {"operand_segment_sizes", OPERAND_SEGMENT_SIZES},
};

struct str get_current_name(struct str name)
{
    for (size_t i = 0; i < COUNT_OF(renamings); i++)
        if (str_equal_text(name, renamings[i].old))
            return str_from_text(renamings[i].current);
    return name;
}

static struct str get_dialect_name(struct str name)
{
    const char *dot = memchr(name.data, '.', name.length);
    return (struct str){name.data, dot ? (size_t)(dot - name.data) : 0};
}

/* Like mlir-opt, bufd accepts ops of these dialects without --allow-unregistered-dialect. */
bool text_is_upstream_dialect(struct str dialect)
{
    static const char *const names[] = {
        "acc",           "amdgpu",     "amx",  "arm_neon",  "arm_sme", "arm_sve",   "async", "dlti",
        "emitc",         "gpu",        "irdl", "llvm",      "mpi",     "nvgpu",     "nvvm",  "omp",
        "pdl",           "pdl_interp", "ptr",  "quant",     "rocdl",   "shape",     "shard", "smt",
        "sparse_tensor", "spirv",      "tosa", "transform", "wasmssa", "x86vector", "xegpu", "xevm"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (str_equal_text(dialect, names[i]))
            return true;
    return false;
}

void report_unknown_op(struct job *job, struct str name, position at)
{
    struct str dialect = get_dialect_name(name);
    if (dialect.length && !context_find_dialect(job->context, dialect)) {
        diag_error(job, location_from_position(at), "unknown-op",
                   "custom op '%.*s' is unknown; set BUFD_MLIR_OPT, print the module in generic form with "
                   "'mlir-opt --mlir-print-op-generic', or give the op a model with its syntax",
                   STR_ARG(name));
        return;
    }
    diag_error(job, location_from_position(at), "unknown-op",
               "op '%.*s' is unknown: MLIR 22 has none of that name", STR_ARG(name));
    struct name_matcher matcher = {.query = name};
    for (uint32_t i = 0; i < job->context->entry_count; i++)
        name_matcher_add_candidate(&matcher, job->context->entries[i].def->name);
    if (name_matcher_has_match(&matcher))
        diag_note(job, location_from_position(at), "did you mean '%s'?", matcher.best);
}

const struct op_def *generic_find_op(struct job *job, struct str name, position at)
{
    const struct op_def *def = job_find_op(job, name);
    if (def || (def = job_find_op(job, get_current_name(name))))
        return def;
    struct str dialect = get_dialect_name(name);
    if (!name.length || memchr(name.data, '\0', name.length))
        diag_error(job, location_from_position(at), "syntax", "expected an op name, found %s",
                   name.length ? "a string with a NUL byte" : "an empty string");
    else if (context_find_dialect(job->context, dialect))
        report_unknown_op(job, name, at);
    else if (job->allow_unregistered || text_is_upstream_dialect(dialect))
        return job_get_op_def(job, name);
    else
        diag_error(
            job, location_from_position(at), "unregistered-dialect",
            "op '%.*s' is of an unregistered dialect; pass --allow-unregistered-dialect, or give it a model",
            STR_ARG(name));
    return nullptr;
}

/* ---- Reading */

static bool is_in_properties(const struct named_attr *attr, const struct attr *properties)
{
    uint32_t low = 0, high = properties ? properties->count : 0;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        int order = str_compare(properties->entries[middle].name, attr->name);
        if (order == 0)
            return true;
        *(order < 0 ? &low : &high) = middle + (order < 0);
    }
    return false;
}

struct op *generic_create_op(struct job *job, struct location location, const struct op_spec *spec,
                             const struct attr *properties)
{
    if (spec->def->traits & OP_UNREGISTERED) {
        struct op *op = op_create(job, location, spec);
        op_set_properties(job, op, properties);
        return op;
    }
    if (properties && properties->kind != ATTR_DICTIONARY) {
        diag_error(job, location, "syntax", "expected a dictionary as the properties of '%s', found '%.80s'",
                   spec->def->name, attr_to_text(job, properties));
        return nullptr;
    }
    named_attr_vec attrs = {};
    VEC_RESERVE(&job->scratch, &attrs, (size_t)spec->attr_count + (properties ? properties->count : 0));
    for (uint32_t i = 0; properties && i < properties->count; i++)
        attrs.items[attrs.count++] = properties->entries[i];
    for (uint32_t i = 0; i < spec->attr_count; i++)
        if (!is_in_properties(&spec->attrs[i], properties))
            attrs.items[attrs.count++] = spec->attrs[i];
    if ((spec->def->traits & OP_OPERAND_SEGMENTS) &&
        !named_attrs_get(attrs.items, attrs.count, str_from_text(OPERAND_SEGMENT_SIZES)))
        for (uint32_t i = 0; i < attrs.count; i++)
            if (str_equal_text(get_current_name(attrs.items[i].name), OPERAND_SEGMENT_SIZES))
                attrs.items[i].name = str_from_text(OPERAND_SEGMENT_SIZES);
    struct op_spec merged = *spec;
    merged.attrs = attrs.items;
    merged.attr_count = attrs.count;
    return op_create(job, location, &merged);
}

const struct attr *attr_def_get_default(struct job *job, const struct attr_def *attr)
{
    if (!attr->default_text)
        return nullptr;
    const struct attr *value = map_get(&job->syntax_cache, (uintptr_t)attr);
    if (!value && (value = text_parse_attr(job, str_from_text(attr->default_text), 0)))
        map_put(&job->arena, &job->syntax_cache, (uintptr_t)attr, value);
    return value;
}

void generic_finish_op(struct job *job, struct op *op)
{
    if (op->def->upgrade)
        op->def->upgrade(job, op);
    /* Default values are not stored, so that equivalent ops have equal attributes. */
    for (const struct attr_def *attr = op->def->attrs; attr && attr->name; attr++) {
        const struct attr *value =
            attr->default_text && !attr->optional ? op_get_attr(op, attr->name) : nullptr;
        if (value && value == attr_def_get_default(job, attr))
            op_set_attr(job, op, attr->name, nullptr);
    }
}

/* ---- Writing */

struct generic_view generic_get_view(struct job *job, struct op *op)
{
    if (op->def->add_implicit_parts)
        op->def->add_implicit_parts(job, op);
    const struct assembly_format *format = format_get(job, op->def);
    struct generic_view view = {};
    for (uint32_t i = 0; i < op->attr_count; i++) {
        struct str name = op->attrs[i].name;
        bool inherent = format_find_attr(format, name) || (op_has_trait(op, OP_OPERAND_SEGMENTS) &&
                                                           str_equal_text(name, OPERAND_SEGMENT_SIZES));
        VEC_PUSH(&job->scratch, inherent ? &view.properties : &view.attributes, op->attrs[i]);
    }
    for (uint32_t i = 0; format->has_defaults && i < format->attr_count; i++) {
        const struct attr_info *attr = &format->attrs[i];
        if (attr->def->optional || named_attrs_get(op->attrs, op->attr_count, attr->name))
            continue;
        const struct attr *value = attr_def_get_default(job, attr->def);
        if (value)
            VEC_PUSH(&job->scratch, &view.properties, (struct named_attr){attr->name, value});
    }
    named_attrs_sort(view.properties.items, view.properties.count);
    const struct attr *properties = op_get_properties(op);
    if (properties && properties->kind == ATTR_DICTIONARY && properties->count)
        view.properties =
            (named_attr_vec){(struct named_attr *)properties->entries, properties->count, properties->count};
    else
        view.opaque_properties = properties;
    return view;
}
