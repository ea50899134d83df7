/* Attributes are interned in the job, so equal attributes are equal pointers. The exception is DENSE_HEX,
 * which equals only an attribute with the same source text. */
#ifndef BUFD_IR_ATTR_H
#define BUFD_IR_ATTR_H

#include "core/ir/affine.h"
#include "core/ir/type.h"

/* The comment on each kind lists the fields of `struct attr` that it uses. */
enum attr_kind {
    ATTR_UNIT,
    ATTR_INTEGER,     /* type, integer; wider than 64 bits: `text` has all the bytes, low first */
    ATTR_FLOAT,       /* type, integer: the bit pattern; wider than 64 bits: as for integers */
    ATTR_STRING,      /* text, unescaped; type, or null */
    ATTR_TYPE,        /* type */
    ATTR_ARRAY,       /* items */
    ATTR_DICTIONARY,  /* entries, sorted by name */
    ATTR_SYMBOL,      /* text: the root name; items: the nested references */
    ATTR_DENSE_ARRAY, /* type: the element; ints: values or bit patterns; wider than 64 bits: `text` too */
    ATTR_DENSE,       /* type; see enum dense_form, in `integer` */
    ATTR_RESOURCE,    /* type, text: the key */
    ATTR_SPARSE,      /* type, items: indices and values */
    ATTR_AFFINE_MAP,  /* map */
    ATTR_INTEGER_SET, /* map */
    ATTR_STRIDED,     /* ints: the strides; integer: the offset */
    ATTR_ENUM,        /* enumeration, integer */
    ATTR_LOCATION,    /* see enum location_form, in `integer` */
    ATTR_DISTINCT,    /* integer: the id; items: what it refers to */
    ATTR_OPAQUE,      /* of another dialect. text: all of it, with the `#`; type, or null */
};

enum dense_form {
    DENSE_SPLAT,   /* items: the one element, or its two parts if it is complex */
    DENSE_BYTES,   /* text: the elements as MLIR stores them */
    DENSE_HEX,     /* text: the hex digits of those bytes, in the input; never decoded unless asked */
    DENSE_STRINGS, /* items */
};

enum location_form {
    LOCATION_UNKNOWN,
    LOCATION_FILE,      /* text: the file; ints: line, column, and perhaps a range's end */
    LOCATION_NAME,      /* text; items: the child, if there is one */
    LOCATION_CALL_SITE, /* items: callee, caller */
    LOCATION_FUSED,     /* items: the metadata or null, then the locations */
};

struct enum_case {
    const char *name;
    uint64_t value;
};

struct enum_def {
    /* As in "arith.fastmath": then values are ATTR_ENUM. Null: they are ATTR_INTEGER of type i64. */
    const char *name;
    const struct enum_case *cases; /* ends in {0} */
    const char *separator;         /* between flags, when values are sets of flags; otherwise null */
    bool is_i32;                   /* without a name: the type is i32 instead */
    bool bare; /* with a name: the syntax is #dialect<name case>, not #dialect.name<case> */
};

struct named_attr {
    struct str name;
    const struct attr *value;
};

struct attr {
    enum attr_kind kind;
    uint32_t count; /* of items, entries or ints */
    uint32_t id;    /* dense within the job, for side tables; set by interning */
    uint32_t depth; /* of nesting; set by interning */
    const struct type *type;
    int64_t integer; /* an integer is sign-extended, unless its type is unsigned or i1 */
    struct str text;
    union {
        const struct attr *const *items;
        const struct named_attr *entries;
        const int64_t *ints;
        const struct affine_map *map;
        const struct enum_def *enumeration;
    };
};

typedef VEC(const struct attr *) attr_vec;
typedef VEC(struct named_attr) named_attr_vec;

/* Copies the array of `key`, whose unused fields are zero, and its text unless that lies in the source and is
 * not a short string or symbol. The names of entries are not copied. */
const struct attr *attr_intern(struct job *job, const struct attr *key);

const struct attr *attr_get_unit(struct job *job);
const struct attr *attr_get_bool(struct job *job, bool value);
/* Wraps `value` to the type's width. */
const struct attr *attr_get_integer(struct job *job, const struct type *type, int64_t value);
const struct attr *attr_get_index(struct job *job, int64_t value);
const struct attr *attr_get_i64(struct job *job, int64_t value);
const struct attr *attr_get_string(struct job *job, struct str text);
const struct attr *attr_get_type_attr(struct job *job, const struct type *type);
const struct attr *attr_get_array(struct job *job, const struct attr *const *items, uint32_t count);
/* Sorts `entries` in place. */
const struct attr *attr_get_dictionary(struct job *job, struct named_attr *entries, uint32_t count);
const struct attr *attr_get_symbol_ref(struct job *job, struct str name);
/* array<iWIDTH: ...> */
const struct attr *attr_get_int_array(struct job *job, uint32_t width, const int64_t *values, uint32_t count);
const struct attr *attr_get_affine_map(struct job *job, const struct affine_map *map);
const struct attr *attr_get_strided(struct job *job, const int64_t *strides, uint32_t rank, int64_t offset);
const struct attr *attr_get_enum(struct job *job, const struct enum_def *enumeration, uint64_t value);
const struct attr *attr_get_splat(struct job *job, const struct type *shaped, const struct attr *element);

/* The element of a splat that is not complex; otherwise null. */
const struct attr *attr_get_splat_value(const struct attr *attr);

void named_attrs_sort(struct named_attr *entries, uint32_t count);

static inline const struct attr *named_attrs_get(const struct named_attr *entries, uint32_t count,
                                                 struct str name)
{
    for (uint32_t i = 0; i < count; i++)
        if (str_equal(entries[i].name, name))
            return entries[i].value;
    return nullptr;
}

/* `dictionary` may be null in both. A null `value` removes the entry. */
const struct attr *dictionary_get(const struct attr *dictionary, const char *name);
const struct attr *dictionary_set_entry(struct job *job, const struct attr *dictionary, const char *name,
                                        const struct attr *value);

#endif
