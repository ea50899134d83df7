/* The definitions of the named structured ops. See `struct structured_def` for the notation. */
#include "core/dialects/linalg/structured.h"

/* ---- Syntax */

static void parse_named(struct op_parser *parser)
{
    const struct structured_def *def = parser_get_op_def(parser)->data;
    if (def->function == FUNCTION_OF_KIND) {
        parse_token(parser, "kind");
        parse_token(parser, "=");
        parser_set_attr(parser, "kind", parse_attr(parser));
    }
    if (def->takes_maps && accept_token(parser, INDEXING_MAPS)) {
        parse_token(parser, "=");
        parser_set_attr(parser, INDEXING_MAPS, parse_attr(parser));
    }
    accept_attr_dict(parser);
    parse_ins_and_outs(parser);
    accept_attr_dict(parser);
    parse_arrow_results(parser);
}

static bool are_default_maps(struct job *job, const struct op *op, const struct attr *maps)
{
    const struct affine_map *const *defaults = structured_get_default_loops(job, op).maps;
    return defaults && maps == structured_get_maps_attr(job, defaults, op->operand_count);
}

static void print_named(struct op_printer *printer, const struct op *op)
{
    const struct structured_def *def = structured_get_def(op);
    const struct attr *maps = structured_get_explicit_maps(op);
    const char *elided[4] = {MEMOIZED_MAPS, def->takes_maps ? INDEXING_MAPS : nullptr};
    if (def->function == FUNCTION_OF_KIND) {
        print_format(printer, " kind=%a", op_get_attr(op, "kind"));
        elided[2] = "kind";
    }
    if (maps && !are_default_maps(printer_get_job(printer), op, maps))
        print_format(printer, " indexing_maps = %a", maps);
    print_attr_dict(printer, op, elided);
    print_ins_and_outs(printer, op);
    print_arrow_types(printer, op);
}

/* ---- Loops and checks */

/* One loop for each dimension of the output. An input of rank 0 is broadcast, unless the op accepts
 * "indexing_maps". */
static struct linalg_loops infer_elementwise_loops(struct job *job, const struct op *op)
{
    uint32_t rank = op_get_operand_type(op, op->operand_count - 1)->rank;
    const struct affine_map **maps = ARENA_ARRAY(&job->scratch, const struct affine_map *, op->operand_count);
    const struct affine_map *identity = affine_map_get_identity(job, rank);
    for (uint32_t i = 0; i < op->operand_count; i++)
        maps[i] = structured_get_def(op)->takes_maps || structured_get_rank(op_get_operand_type(op, i))
                      ? identity
                      : affine_map_from_dims(job, rank, nullptr, 0);
    return (struct linalg_loops){
        .count = rank, .is_reduction = ARENA_ARRAY(&job->scratch, bool, rank), .maps = maps};
}

static const char *check_fill(struct job *job, const struct op *op)
{
    const struct type *type = op_get_operand_type(op, 0);
    return structured_get_element_type(type) == type
               ? nullptr
               : arena_printf(&job->scratch, "expected a scalar input, but got '%s'",
                              type_to_text(job, type));
}

static const char *check_projections(struct job *job, const struct op *op)
{
    const struct attr *maps = structured_get_explicit_maps(op);
    for (uint32_t i = 0; maps && i < maps->count; i++)
        if (!affine_map_is_projected_permutation(maps->items[i]->map, false))
            return arena_printf(&job->scratch,
                                "expected each indexing map to be a projected permutation, but map #%u is %s",
                                i, attr_to_text(job, maps->items[i]));
    return nullptr;
}

/* A loop reduces unless it indexes the output. */
static struct linalg_loops infer_contract_loops(struct job *job, const struct op *op)
{
    const struct affine_map *output = structured_get_explicit_maps(op)->items[op->operand_count - 1]->map;
    bool *is_reduction = ARENA_ARRAY(&job->scratch, bool, output->dim_count);
    memset(is_reduction, true, output->dim_count);
    for (uint32_t i = 0; i < output->result_count; i++)
        is_reduction[output->results[i]->value] = false;
    return (struct linalg_loops){.count = output->dim_count, .is_reduction = is_reduction};
}

static const char *check_window(struct job *job, const struct op *op)
{
    int64_t windows = 0;
    for (const char *c = structured_get_def(op)->maps; *c; c++)
        windows += *c == '(';
    for (const struct attr_def *def = op->def->attrs; def->name; def++) {
        const struct attr *factors = op_get_attr(op, def->name);
        if (factors && (factors->kind != ATTR_DENSE || factors->type->element != type_get_integer(job, 64) ||
                        factors->type->rank != 1 || factors->type->shape[0] != windows))
            return arena_printf(
                &job->scratch, "expected '%s' to be %" PRId64 " dense elements of type i64, but got %s",
                def->name, windows,
                factors->type ? type_to_text(job, factors->type) : "an attribute without a type");
    }
    return nullptr;
}

/* ---- Op definitions */

/* clang-format off */
#define CAST_ATTR {"cast", ATTRS_ENUM, .enumeration = &linalg_cast_enum, .optional = true}
#define MAPS_ATTR {INDEXING_MAPS, ATTRS_AFFINE_MAPS, .optional = true}

static const struct attr_def matmul_attrs[] = {CAST_ATTR, MAPS_ATTR, {0}};
static const struct attr_def window_attrs[] = {
    {"strides", ATTRS_ELEMENTS, .optional = true}, {"dilations", ATTRS_ELEMENTS, .optional = true}, {0}};

#define NAMED_OP(mnemonic, more_traits, operand_groups, attributes, ...)                                     \
    {STRUCTURED_OP(mnemonic), .traits = OP_EFFECTS_LISTED | OP_OPERAND_SEGMENTS | (more_traits),             \
     .operands = (operand_groups), .attrs = (attributes), .parse = parse_named, .print = print_named,        \
     .add_implicit_parts = structured_add_implicit_parts, .data = &(const struct structured_def){__VA_ARGS__}}
#define ENTRY(mnemonic, operand_groups, attributes, ...)                                                     \
    &(const struct op_def)NAMED_OP(mnemonic, 0, operand_groups, attributes, __VA_ARGS__)

#define ELEMENTWISE(mnemonic, applied)                                                                       \
    ENTRY(mnemonic, overwriting_operands, nullptr, .infer_loops = infer_elementwise_loops,                   \
          .payload = PAYLOAD_FUNCTION, .function = FUNCTION_##applied)
#define MATMUL(mnemonic, loops, maps)                                                                        \
    ENTRY(mnemonic, structured_operands, matmul_attrs, loops, maps, .check = check_projections,              \
          .takes_maps = true, .payload = PAYLOAD_MULTIPLY_ADD)
#define FIXED(mnemonic, loops, maps, body)                                                                   \
    ENTRY(mnemonic, structured_operands, nullptr, loops, maps, .payload = PAYLOAD_##body)
#define CONV(mnemonic, loops, maps, body)                                                                    \
    ENTRY(mnemonic, structured_operands, window_attrs, loops, maps, .check = check_window,                   \
          .payload = PAYLOAD_##body)
#define POOL(mnemonic, loops, maps, applied)                                                                 \
    ENTRY(mnemonic, structured_operands, window_attrs, loops, maps, .check = check_window,                   \
          .payload = PAYLOAD_POOL, .function = FUNCTION_##applied)

static const struct value_group overwriting_operands[] = {
    {"inputs", ARITY_VARIADIC, .effects = EFFECT_READ},
    {"outputs", ARITY_VARIADIC, .types = RANKED_DATA, .effects = EFFECT_WRITE},
    {0},
};

const struct op_def linalg_copy_op = NAMED_OP("copy", OP_COPY, overwriting_operands, ATTRS(CAST_ATTR),
                                              .infer_loops = infer_elementwise_loops,
                                              .payload = PAYLOAD_CAST);
const struct op_def linalg_fill_op = NAMED_OP("fill", 0, overwriting_operands, nullptr,
                                              .infer_loops = infer_elementwise_loops, .check = check_fill,
                                              .payload = PAYLOAD_FORWARD);

const struct op_def *const linalg_named_ops[] = {
    &linalg_copy_op,
    &linalg_fill_op,
    FIXED("fill_rng_2d", "mn", ",,,mn", RANDOM),

    ENTRY("elementwise", overwriting_operands,
          ATTRS({"kind", ATTRS_ENUM, .enumeration = &linalg_elementwise_enum}, MAPS_ATTR),
          .infer_loops = infer_elementwise_loops, .takes_maps = true, .payload = PAYLOAD_FUNCTION,
          .function = FUNCTION_OF_KIND),
    ELEMENTWISE("exp", EXP),
    ELEMENTWISE("log", LOG),
    ELEMENTWISE("abs", ABS),
    ELEMENTWISE("ceil", CEIL),
    ELEMENTWISE("floor", FLOOR),
    ELEMENTWISE("negf", NEGF),
    ELEMENTWISE("reciprocal", RECIPROCAL),
    ELEMENTWISE("round", ROUND),
    ELEMENTWISE("sqrt", SQRT),
    ELEMENTWISE("rsqrt", RSQRT),
    ELEMENTWISE("square", SQUARE),
    ELEMENTWISE("tanh", TANH),
    ELEMENTWISE("erf", ERF),
    ELEMENTWISE("add", ADD),
    ELEMENTWISE("sub", SUB),
    ELEMENTWISE("mul", MUL),
    ELEMENTWISE("div", DIV),
    ELEMENTWISE("div_unsigned", DIV_UNSIGNED),
    ELEMENTWISE("max", MAX),
    ELEMENTWISE("min", MIN),
    ELEMENTWISE("powf", POWF),
    ELEMENTWISE("select", SELECT),

    ENTRY("contract", structured_operands, ATTRS(CAST_ATTR, {INDEXING_MAPS, .accepts = ATTRS_AFFINE_MAPS}),
          .infer_loops = infer_contract_loops, .check = check_projections, .takes_maps = true,
          .payload = PAYLOAD_MULTIPLY_ADD),
    MATMUL("matmul",                "mnK",     "mK,Kn,mn"),
    MATMUL("batch_matmul",          "bmnK",    "bmK,bKn,bmn"),
    MATMUL("batch_reduce_matmul",   "BmnK",    "BmK,BKn,mn"),
    FIXED("quantized_matmul",       "mnK",     "mK,Kn,,,mn",        QUANTIZED),
    FIXED("quantized_batch_matmul", "bmnK",    "bmK,bKn,,,bmn",     QUANTIZED),
    FIXED("mmt4d",                  "mnKijL",  "mKiL,nKjL,mnij",    MULTIPLY_ADD),
    FIXED("batch_mmt4d",            "bmnKijL", "bmKiL,bnKjL,bmnij", MULTIPLY_ADD),
    FIXED("matvec",                 "mK",      "mK,K,m",            MULTIPLY_ADD),
    FIXED("vecmat",                 "nK",      "K,Kn,n",            MULTIPLY_ADD),
    FIXED("batch_matvec",           "bmK",     "bmK,bK,bm",         MULTIPLY_ADD),
    FIXED("batch_vecmat",           "bnK",     "bK,bKn,bn",         MULTIPLY_ADD),
    FIXED("dot",                    "K",       "K,K,",              MULTIPLY_ADD),

    FIXED("conv_1d",              "wW",        "(wW),W,w",                       MULTIPLY_ADD),
    FIXED("conv_2d",              "hwHW",      "(hH)(wW),HW,hw",                 MULTIPLY_ADD),
    FIXED("conv_3d",              "dhwDHW",    "(dD)(hH)(wW),DHW,dhw",           MULTIPLY_ADD),
    CONV("conv_1d_nwc_wcf",       "nwfWC",     "n(wW)C,WCf,nwf",                 MULTIPLY_ADD),
    CONV("conv_1d_ncw_fcw",       "nfwCW",     "nC(wW),fCW,nfw",                 MULTIPLY_ADD),
    CONV("conv_2d_nhwc_hwcf",     "nhwfHWC",   "n(hH)(wW)C,HWCf,nhwf",           MULTIPLY_ADD),
    CONV("conv_2d_nhwc_hwcf_q",   "nhwfHWC",   "n(hH)(wW)C,HWCf,,,nhwf",         QUANTIZED),
    CONV("conv_2d_nhwc_fhwc",     "nhwfHWC",   "n(hH)(wW)C,fHWC,nhwf",           MULTIPLY_ADD),
    CONV("conv_2d_nhwc_fhwc_q",   "nhwfHWC",   "n(hH)(wW)C,fHWC,,,nhwf",         QUANTIZED),
    CONV("conv_2d_nchw_fchw",     "nfhwCHW",   "nC(hH)(wW),fCHW,nfhw",           MULTIPLY_ADD),
    CONV("conv_2d_nchw_fchw_q",   "nfhwCHW",   "nC(hH)(wW),fCHW,,,nfhw",         QUANTIZED),
    CONV("conv_2d_ngchw_fgchw",   "ngfhwCHW",  "ngC(hH)(wW),fgCHW,ngfhw",        MULTIPLY_ADD),
    CONV("conv_2d_ngchw_gfchw",   "ngfhwCHW",  "ngC(hH)(wW),gfCHW,ngfhw",        MULTIPLY_ADD),
    CONV("conv_2d_ngchw_gfchw_q", "ngfhwCHW",  "ngC(hH)(wW),gfCHW,,,ngfhw",      QUANTIZED),
    CONV("conv_2d_nhwgc_gfhwc",   "nhwgfHWC",  "n(hH)(wW)gC,gfHWC,nhwgf",        MULTIPLY_ADD),
    CONV("conv_2d_nhwgc_gfhwc_q", "nhwgfHWC",  "n(hH)(wW)gC,gfHWC,,,nhwgf",      QUANTIZED),
    CONV("conv_3d_ndhwc_dhwcf",   "ndhwfDHWC", "n(dD)(hH)(wW)C,DHWCf,ndhwf",     MULTIPLY_ADD),
    CONV("conv_3d_ndhwc_dhwcf_q", "ndhwfDHWC", "n(dD)(hH)(wW)C,DHWCf,,,ndhwf",   QUANTIZED),
    CONV("conv_3d_ncdhw_fcdhw",   "nfdhwCDHW", "nC(dD)(hH)(wW),fCDHW,nfdhw",     MULTIPLY_ADD),

    CONV("depthwise_conv_1d_nwc_wc",      "nwcW",      "n(wW)c,Wc,nwc",               MULTIPLY_ADD),
    CONV("depthwise_conv_1d_ncw_cw",      "nwcW",      "nc(wW),cW,ncw",               MULTIPLY_ADD),
    CONV("depthwise_conv_1d_nwc_wcm",     "nwcmW",     "n(wW)c,Wcm,nwcm",             MULTIPLY_ADD),
    CONV("depthwise_conv_2d_nhwc_hwc",    "nhwcHW",    "n(hH)(wW)c,HWc,nhwc",         MULTIPLY_ADD),
    CONV("depthwise_conv_2d_nhwc_hwc_q",  "nhwcHW",    "n(hH)(wW)c,HWc,,,nhwc",       QUANTIZED),
    CONV("depthwise_conv_2d_nchw_chw",    "nhwcHW",    "nc(hH)(wW),cHW,nchw",         MULTIPLY_ADD),
    CONV("depthwise_conv_2d_nhwc_hwcm",   "nhwcmHW",   "n(hH)(wW)c,HWcm,nhwcm",       MULTIPLY_ADD),
    CONV("depthwise_conv_2d_nhwc_hwcm_q", "nhwcmHW",   "n(hH)(wW)c,HWcm,,,nhwcm",     QUANTIZED),
    CONV("depthwise_conv_3d_ndhwc_dhwc",  "ndhwDHWc",  "n(dD)(hH)(wW)c,DHWc,ndhwc",   MULTIPLY_ADD),
    CONV("depthwise_conv_3d_ncdhw_cdhw",  "ndhwDHWc",  "nc(dD)(hH)(wW),cDHW,ncdhw",   MULTIPLY_ADD),
    CONV("depthwise_conv_3d_ndhwc_dhwcm", "ndhwmDHWc", "n(dD)(hH)(wW)c,DHWcm,ndhwcm", MULTIPLY_ADD),

    POOL("pooling_nwc_sum",           "nwcW",     "n(wW)c,W,nwc",             ADD),
    POOL("pooling_nwc_max",           "nwcW",     "n(wW)c,W,nwc",             MAX),
    POOL("pooling_nwc_max_unsigned",  "nwcW",     "n(wW)c,W,nwc",             MAX_UNSIGNED),
    POOL("pooling_nwc_min",           "nwcW",     "n(wW)c,W,nwc",             MIN),
    POOL("pooling_nwc_min_unsigned",  "nwcW",     "n(wW)c,W,nwc",             MIN_UNSIGNED),
    POOL("pooling_ncw_sum",           "ncwW",     "nc(wW),W,ncw",             ADD),
    POOL("pooling_ncw_max",           "ncwW",     "nc(wW),W,ncw",             MAX),
    POOL("pooling_nhwc_sum",          "nhwcHW",   "n(hH)(wW)c,HW,nhwc",       ADD),
    POOL("pooling_nhwc_max",          "nhwcHW",   "n(hH)(wW)c,HW,nhwc",       MAX),
    POOL("pooling_nhwc_max_unsigned", "nhwcHW",   "n(hH)(wW)c,HW,nhwc",       MAX_UNSIGNED),
    POOL("pooling_nhwc_min",          "nhwcHW",   "n(hH)(wW)c,HW,nhwc",       MIN),
    POOL("pooling_nhwc_min_unsigned", "nhwcHW",   "n(hH)(wW)c,HW,nhwc",       MIN_UNSIGNED),
    POOL("pooling_nchw_sum",          "nchwHW",   "nc(hH)(wW),HW,nchw",       ADD),
    POOL("pooling_nchw_max",          "nchwHW",   "nc(hH)(wW),HW,nchw",       MAX),
    POOL("pooling_ndhwc_sum",         "ndhwcDHW", "n(dD)(hH)(wW)c,DHW,ndhwc", ADD),
    POOL("pooling_ndhwc_max",         "ndhwcDHW", "n(dD)(hH)(wW)c,DHW,ndhwc", MAX),
    POOL("pooling_ndhwc_min",         "ndhwcDHW", "n(dD)(hH)(wW)c,DHW,ndhwc", MIN),
    nullptr,
};
/* clang-format on */
