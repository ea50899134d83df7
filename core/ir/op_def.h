/* An op is described once, by a constant `struct op_def` in its dialect, or by an op model that fills the
 * same structure. A zero field means the conservative default: any type, unknown effects, may alias,
 * repetitive regions. */
#ifndef BUFD_IR_OP_DEF_H
#define BUFD_IR_OP_DEF_H

#include "core/ir/attr.h"

struct block;
struct buffer_model;
struct builder;
struct namer;
struct op;
struct op_parser;
struct op_printer;
struct rewriter;
struct shape_interface;
struct value;

struct range {
    uint32_t first, count;
};

enum arity { ARITY_ONE, ARITY_OPTIONAL, ARITY_VARIADIC };

/* What an op with OP_EFFECTS_LISTED does to a memref operand. */
enum memory_effect {
    EFFECT_READ = 1 << 0,
    EFFECT_WRITE = 1 << 1,
    EFFECT_FREE = 1 << 2,
    EFFECT_ESCAPE = 1 << 3, /* stores the buffer itself in memory */
    EFFECT_EXPOSE = 1 << 4, /* takes its raw address, or goes on using it after the op */
};

/* The provenance of a memref result, which determines its ownership. */
enum buffer_source {
    BUFFER_UNKNOWN,  /* not owned; may alias anything */
    BUFFER_VIEW,     /* the allocation of the first memref operand */
    BUFFER_SELECT,   /* operand 1 if operand 0 is true, otherwise operand 2 */
    BUFFER_HEAP,     /* a new allocation that must be deallocated */
    BUFFER_STACK,    /* a new allocation that ends with its allocation scope */
    BUFFER_BORROWED, /* a global's, or a tensor's: never owned */
};

/* A named group of operands or results. */
struct value_group {
    const char *name;
    enum arity arity;
    uint32_t types; /* the constraint, of enum type_class */
    /* The name of the group or typed attribute that determines this group's type, through `type_transform` if
     * that is set. The parser infers types from this rule, and the verifier enforces it. `type_transform`
     * returns null if it does not apply to the type. */
    const char *same_type_as;
    const struct type *(*type_transform)(struct job *job, const struct type *from);
    unsigned effects;          /* operands: of enum memory_effect */
    enum buffer_source source; /* results */
};

enum attr_class {
    ATTRS_ANY,
    ATTRS_UNIT,
    ATTRS_BOOL,
    ATTRS_I32,
    ATTRS_I64,
    ATTRS_INDEX,
    ATTRS_STRING,
    ATTRS_SYMBOL_NAME, /* a string, written @name in custom syntax */
    ATTRS_SYMBOL,
    ATTRS_FLAT_SYMBOL,
    ATTRS_TYPE,
    ATTRS_TYPED, /* any attribute that has a type */
    ATTRS_ELEMENTS,
    ATTRS_ARRAY,
    ATTRS_DICTIONARIES, /* an array of them */
    ATTRS_AFFINE_MAP,
    ATTRS_AFFINE_MAPS,
    ATTRS_INTEGER_SET,
    ATTRS_BOOLS,        /* [true, false] */
    ATTRS_INTEGERS,     /* [1, 2] */
    ATTRS_INDEX_GROUPS, /* [[0, 1], [2]] */
    ATTRS_DENSE_BOOL,   /* array<i1: ...> */
    ATTRS_DENSE_I32,
    ATTRS_DENSE_I64,
    ATTRS_ENUM,  /* of `enumeration` */
    ATTRS_ENUMS, /* an array of those */
};

/* An inherent attribute: a property, in the generic form. Initializers give the first three fields by
 * position. */
struct attr_def { /* NOLINT(clang-analyzer-optin.performance.Padding) */
    const char *name;
    enum attr_class accepts;
    const struct enum_def *enumeration;
    bool optional;
    /* The source text of the default, which the custom form omits. An op may lack the attribute; the generic
     * form then prints the default, unless the attribute is `optional`. */
    const char *default_text;
};

struct region_def {
    const char *name;
    enum arity arity; /* ARITY_OPTIONAL: it may have no blocks. ARITY_VARIADIC: any number of regions */
    bool single_block;
    const struct op_def *terminator; /* that each block must end in; null for any */
    bool implicit_terminator;        /* the custom syntax leaves it out when it has no operands */
};

/* How control and values flow through an op's regions. Query it through core/ir/region_branch.h. */
enum region_flow {
    FLOW_UNKNOWN,
    /* At most one region runs, once. Its terminators' operands become the results. */
    FLOW_ALTERNATIVES,
    /* One region runs any number of times. With N results, the op's last N operands start the block's last N
     * arguments, and the terminator's operands become the next arguments or the results. */
    FLOW_LOOP,
    /* The operands enter region 0. Its terminator's operands after the first enter region 1 or become the
     * results; those of region 1's terminator enter region 0 again. */
    FLOW_WHILE,
    /* The regions run any number of times while the op does, and no buffer leaves them. */
    FLOW_PAYLOAD,
    /* The regions do not run here: a function or a module. */
    FLOW_DEFINITION,
};

enum op_trait {
    OP_TERMINATOR = 1 << 0,
    /* Apart from its regions, its only effects are those of its operand and result groups. With none, it is
     * pure. */
    OP_EFFECTS_LISTED = 1 << 1,
    /* With OP_EFFECTS_LISTED: it also prints, traps or sets a global, so it cannot be erased or reordered. */
    OP_OBSERVABLE = 1 << 2,
    OP_CONSTANT = 1 << 3, /* its result is its "value" attribute */
    OP_COMMUTATIVE = 1 << 4,
    OP_ELEMENTWISE = 1 << 5, /* a scalar op that also maps over vectors and tensors of one shape */
    OP_ISOLATED = 1 << 6,    /* its regions use no value from outside */
    OP_NO_TERMINATOR = 1 << 7,
    OP_GRAPH_REGIONS = 1 << 8, /* uses need not follow definitions */
    OP_SYMBOL = 1 << 9,
    OP_SYMBOL_TABLE = 1 << 10,
    OP_FUNCTION = 1 << 11,         /* has "function_type", and a body unless it is a declaration */
    OP_RETURN = 1 << 12,           /* leaves its function */
    OP_CALL = 1 << 13,             /* calls "callee" with all its operands */
    OP_OPERAND_SEGMENTS = 1 << 14, /* "operandSegmentSizes" sizes its operand groups */
    OP_PARALLEL = 1 << 15,         /* executions of its region may be concurrent */
    OP_ALLOCATION_SCOPE = 1 << 16, /* ends the lifetime of the stack buffers allocated in it */
    OP_AFFINE_SCOPE = 1 << 17,
    OP_COPY = 1 << 18,  /* copies its first operand into its second */
    OP_QUERY = 1 << 19, /* reads only the shape or layout of its shaped operand */
    OP_UNREGISTERED = 1 << 20,
    OP_STRICT_BODY = 1 << 21, /* a rewrite of its regions may violate its `verify` */
    /* With OP_EFFECTS_LISTED: it is defined for all operand values, so it may run where it did not before. */
    OP_SPECULATABLE = 1 << 22,
    OP_ASYNCHRONOUS = 1 << 23,   /* its regions may run concurrently with what follows it, and outlive it */
    OP_ALWAYS_RETURNS = 1 << 24, /* with OP_OBSERVABLE: it neither aborts nor blocks */
    /* Its `print` reads its regions only through print_region(), with constant arguments. The names of their
     * arguments depend only on the sizes of its operand groups. */
    OP_FIXED_REGION_SYNTAX = 1 << 25,
};

/* What an op does with the tokens of asynchronous work, which are values of another dialect's type. */
enum token_role {
    TOKEN_NONE,
    TOKEN_AWAIT, /* blocks until its operand is ready; its result is that operand's payload */
    /* Its work starts once its token operands are ready. If its last result is a token, it returns before
     * that work is done. The last operands' payloads are the arguments of a region that is not OP_PARALLEL.
     */
    TOKEN_CHAIN,
    TOKEN_START, /* returns tokens before its work is done, which need not wait for its operands */
    TOKEN_JOIN,  /* its second operand, a group, is not ready until its first is */
    TOKEN_YIELD, /* a terminator whose operands are the payloads of its parent's last results */
};

/* For terminators with successors. */
struct branch_def {
    struct range (*get_operands)(const struct op *op, uint32_t successor);
    void (*set_operands)(struct job *job, struct op *op, uint32_t successor, struct value *const *values,
                         uint32_t count);
};

/* custom<name>(...) in a format string. The arguments only declare the attributes and operands that it
 * handles, so that attr-dict omits those attributes and it can anchor an optional group. A space is printed
 * before it, as before a variable. */
struct directive {
    const char *name;
    void (*parse)(struct op_parser *parser);
    void (*print)(struct op_printer *printer, const struct op *op);
};

/* A minimum or maximum of expressions, in which operand i is dimension i. */
struct index_extremum {
    const struct affine_expr *const *candidates;
    uint32_t count;
    bool is_maximum;
};

struct op_def {
    const char *name;
    uint32_t traits; /* of enum op_trait */

    /* Each list ends in {0} and may be null; OPERANDS(), RESULTS(), ATTRS() and REGIONS() make them. */
    const struct value_group *operands;
    const struct value_group *results;
    const struct attr_def *attrs;
    const struct region_def *regions;
    const struct op_def *const *parents; /* the allowed parent ops, null-terminated; null for any */

    /* A format string, or else the two callbacks; see core/text/syntax.h. With neither, the op has only the
     * generic form. */
    const char *assembly_format;
    const struct directive *directives; /* for the format string; from DIRECTIVES() */
    void (*parse)(struct op_parser *parser);
    void (*print)(struct op_printer *printer, const struct op *op);
    const char *default_dialect; /* whose prefix ops directly inside may leave out */
    const char *result_name;     /* such as "alloc", for %alloc */
    /* Names results and region arguments where `result_name` is not enough. */
    void (*get_asm_names)(struct namer *namer, const struct op *op);
    /* Adds the parts that are implicit in the custom form and explicit in the generic form, such as a named
     * linalg op's body. Until then such a region has no blocks. */
    void (*add_implicit_parts)(struct job *job, struct op *op);
    /* Upgrades an op that was just parsed from the syntax of MLIR 17 to 21, in any form, and is not yet
     * verified. Its operands have their types, but perhaps no definitions. */
    void (*upgrade)(struct job *job, struct op *op);

    /* Runs after the checks that the fields above imply, and after the nested ops have passed theirs. */
    bool (*verify)(struct job *job, const struct op *op);
    /* Runs just before `verify`. It reads only the op's signature, so it runs once for each. */
    bool (*verify_signature)(struct job *job, const struct op *op);

    enum region_flow flow;
    enum token_role token_role;
    /* The trip count of the region, or DYNAMIC. */
    int64_t (*get_trip_count)(const struct op *op);
    /* For an op that is defined only for some operand values: whether these are known to be among them. It
     * overrides OP_SPECULATABLE. */
    bool (*is_speculatable)(const struct op *op);
    const struct branch_def *branch;
    /* Its result as an expression of its operands, in which operand i is dimension i. For index arithmetic.
     */
    const struct affine_expr *(*get_index_expr)(struct job *job, const struct op *op);
    /* The same for an op that computes a minimum or maximum. The candidates are in the scratch arena. */
    struct index_extremum (*get_extremum)(struct job *job, const struct op *op);

    /* One canonicalization step, made through `rewriter`. Returns whether it changed anything. */
    bool (*canonicalize)(struct rewriter *rewriter, struct op *op);
    /* Behaviour on tensors, and the rewrite to buffers. Null: bufferization does not know the op. */
    const struct buffer_model *buffer;
    const struct shape_interface *shape; /* How result sizes derive from operands. May be null. */

    const void *data; /* for callbacks that several definitions share */
};

#define OPERANDS(...) ((const struct value_group[]){__VA_ARGS__, {0}})
#define RESULTS(...) OPERANDS(__VA_ARGS__)
#define ATTRS(...) ((const struct attr_def[]){__VA_ARGS__, {0}})
#define REGIONS(...) ((const struct region_def[]){__VA_ARGS__, {0}})
#define DIRECTIVES(...) ((const struct directive[]){__VA_ARGS__, {0}})
#define PARENTS(...) ((const struct op_def *const[]){__VA_ARGS__, nullptr})

#define OPERAND_SEGMENT_SIZES "operandSegmentSizes"

/* The declaration of an inherent attribute, or null. */
const struct attr_def *op_def_find_attr(const struct op_def *def, struct str name);
/* The part of its name before the first dot. */
struct str op_def_get_dialect_name(const struct op_def *def);

/* Functions for `value_group.type_transform`. */
const struct type *type_transform_element(struct job *job,
                                          const struct type *from); /* of a shaped or complex type */
const struct type *type_transform_to_bool(struct job *job, const struct type *from);

#endif
