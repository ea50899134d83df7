#include "core/check/symbolic_contents.h"

#include "core/ir/dense.h"

/* A lookup that passes more writes than this yields an unknown element, which keeps the time linear. */
constexpr uint32_t MAX_LOOKUP_LENGTH = 8192;
/* A loop in an arena reads the same addresses again, behind ever more writes to other buffers. */
constexpr uint32_t SHORTCUT_INTERVAL = 64;
constexpr uint32_t MAX_BOUNDARY_SCAN_LENGTH = 128;
constexpr uint32_t MAX_BOUNDARY_DEPTH = 3;

struct layout_dimension {
    int64_t size, byte_stride, index_stride;
};

/* Without unit dimensions, and sorted by decreasing `byte_stride`. */
struct byte_layout {
    int64_t origin;     /* of element 0 */
    int64_t begin, end; /* bound all the elements */
    int64_t element_size;
    bool is_invertible; /* each stride exceeds the extent of the smaller ones */
    bool is_dense;      /* no gaps between `begin` and `end` */
    uint32_t rank;
    struct layout_dimension dimensions[];
};

struct storage_write {
    const struct storage_write *previous;
    const struct byte_layout *layout;
    struct element first;
    const struct term *source; /* of a copy */
    const struct attr *dense;  /* of a constant */
    uint32_t depth;            /* the number of earlier writes */
    struct map *shortcuts; /* null in most; from an address to the last write that earlier lookups reached */
};

static struct byte_layout *create_layout(struct job *job, const struct shaped *view, uint32_t rank,
                                         int64_t displacement)
{
    struct byte_layout *layout =
        arena_allocate(&job->lists, sizeof *layout + rank * sizeof *layout->dimensions);
    layout->element_size = view->element_size;
    layout->origin = layout->begin = view->base + (view->offset + displacement) * view->element_size;
    layout->end = layout->origin + view->element_size;
    int64_t index_stride = 1;
    for (uint32_t i = rank; i-- > 0; index_stride *= view->sizes[i]) {
        if (view->sizes[i] == 1)
            continue;
        struct layout_dimension dimension = {view->sizes[i], view->strides[i] * view->element_size,
                                             index_stride};
        uint32_t slot = layout->rank++;
        for (; slot && layout->dimensions[slot - 1].byte_stride < dimension.byte_stride; slot--)
            layout->dimensions[slot] = layout->dimensions[slot - 1];
        layout->dimensions[slot] = dimension;
    }
    layout->is_invertible = layout->is_dense = true;
    for (uint32_t i = layout->rank; i-- > 0;) {
        struct layout_dimension dimension = layout->dimensions[i];
        layout->is_invertible &= dimension.byte_stride >= layout->end - layout->begin;
        layout->is_dense &= dimension.byte_stride == layout->end - layout->begin;
        *(dimension.byte_stride < 0 ? &layout->begin : &layout->end) +=
            (dimension.size - 1) * dimension.byte_stride;
    }
    return layout;
}

static int64_t get_address(const struct byte_layout *layout, int64_t index)
{
    int64_t address = layout->origin;
    for (const struct layout_dimension *dimension = layout->dimensions;
         dimension < layout->dimensions + layout->rank; dimension++)
        address += index / dimension->index_stride % dimension->size * dimension->byte_stride;
    return address;
}

/* The element of an invertible layout that contains the byte at `address`, or -1. */
static int64_t find_index(const struct byte_layout *layout, int64_t address)
{
    if (address < layout->begin || address >= layout->end || !layout->is_invertible)
        return -1;
    int64_t remainder = address - layout->origin, index = 0;
    for (const struct layout_dimension *dimension = layout->dimensions;
         dimension < layout->dimensions + layout->rank; dimension++) {
        int64_t coordinate = remainder / dimension->byte_stride;
        if (coordinate >= dimension->size)
            return -1;
        remainder %= dimension->byte_stride;
        index += coordinate * dimension->index_stride;
    }
    return remainder < layout->element_size ? index : -1;
}

static bool covers_range(const struct byte_layout *layout, int64_t begin, int64_t end)
{
    return layout->is_dense && layout->begin <= begin && end <= layout->end;
}

const struct term *contents_read(struct job *job, const struct shaped *view)
{
    struct term *term = ARENA_NEW(&job->lists, struct term);
    term->writes = view->storage->hook_data;
    term->element_count = shaped_get_element_count(view);
    term->layout = create_layout(job, view, term->element_count ? view->rank : 0, 0);
    return term;
}

static void add_write(struct job *job, struct storage *storage, struct storage_write write)
{
    write.previous = storage->hook_data;
    write.depth = write.previous ? write.previous->depth + 1 : 0;
    if (write.depth % SHORTCUT_INTERVAL == SHORTCUT_INTERVAL - 1)
        write.shortcuts = ARENA_NEW(&job->lists, struct map);
    storage->hook_data = arena_copy(&job->lists, &write, sizeof write);
}

static void add_view_write(struct job *job, const struct shaped *target, struct storage_write write)
{
    if (!shaped_get_element_count(target))
        return;
    write.layout = create_layout(job, target, target->rank, 0);
    add_write(job, target->storage, write);
}

void contents_write(struct job *job, const struct shaped *target, struct element first)
{
    add_view_write(job, target, (struct storage_write){.first = first});
}

void contents_write_copy(struct job *job, const struct shaped *target, const struct term *source,
                         const struct op *writer)
{
    add_view_write(job, target, (struct storage_write){.first.writer = writer, .source = source});
}

void contents_write_dense(struct job *job, const struct shaped *target, const struct attr *dense,
                          const struct op *writer)
{
    add_view_write(job, target, (struct storage_write){.first.writer = writer, .dense = dense});
}

void contents_store(struct job *job, const struct shaped *view, int64_t displacement, struct element element)
{
    add_write(job, view->storage,
              (struct storage_write){.layout = create_layout(job, view, 0, displacement), .first = element});
}

struct element element_from_scalar(struct scalar scalar, const struct op *writer)
{
    if (scalar.flags || scalar.high)
        return (struct element){.kind = scalar.flags == SCALAR_UNINITIALIZED ? ELEMENT_UNINITIALIZED
                                                                             : ELEMENT_UNKNOWN,
                                .writer = writer};
    return (struct element){.kind = ELEMENT_CONSTANT, .key = scalar.bits, .writer = writer};
}

static struct element get_written_element(struct job *job, const struct storage_write *write, int64_t index)
{
    struct element element = write->first;
    if (write->dense) {
        const struct attr *number = dense_get_element(job, write->dense, index);
        if ((number->kind != ATTR_INTEGER && number->kind != ATTR_FLOAT) || number->type->width > 64)
            return (struct element){.kind = ELEMENT_UNKNOWN};
        return (struct element){.kind = ELEMENT_CONSTANT,
                                .key = truncate_bits((uint64_t)number->integer, number->type->width)};
    }
    element.index = element.kind >= ELEMENT_INPUT ? index : 0;
    return element;
}

static bool may_write_address(const struct byte_layout *layout, int64_t address)
{
    return layout->begin <= address && address < layout->end &&
           (!layout->is_invertible || find_index(layout, address) >= 0);
}

/* Skips the writes that miss `address`, but stops at the oldest write, or when `*length` reaches its limit.
 */
static const struct storage_write *skip_writes(struct job *job, const struct storage_write *write,
                                               int64_t address, uint32_t *length)
{
    struct map *first_missing = nullptr;
    for (; write->previous && !may_write_address(write->layout, address) && *length < MAX_LOOKUP_LENGTH;
         ++*length) {
        const struct storage_write *target =
            write->shortcuts ? map_get(write->shortcuts, (uint64_t)address) : nullptr;
        if (!target && !first_missing)
            first_missing = write->shortcuts;
        write = target ? target : write->previous;
    }
    if (first_missing)
        map_put(&job->lists, first_missing, (uint64_t)address, write);
    return write;
}

static struct element find_element(struct job *job, const struct storage_write *write, int64_t address,
                                   uint32_t age)
{
    const struct op *writer = nullptr;
    for (uint32_t length = 0; write; length++) {
        job_poll(job);
        write = skip_writes(job, write, address, &length);
        bool is_written = may_write_address(write->layout, address);
        if (length >= MAX_LOOKUP_LENGTH || (is_written && !write->layout->is_invertible))
            return (struct element){.kind = ELEMENT_UNKNOWN};
        if (!is_written || age) {
            age -= is_written;
            write = write->previous;
            continue;
        }
        int64_t index = find_index(write->layout, address);
        writer = writer ? writer : write->first.writer;
        if (!write->source) {
            struct element element = get_written_element(job, write, index);
            element.writer = writer;
            return element;
        }
        address = get_address(write->source->layout, index);
        write = write->source->writes;
    }
    return (struct element){.kind = ELEMENT_UNINITIALIZED, .writer = writer};
}

struct element contents_load(struct job *job, const struct shaped *view, int64_t displacement)
{
    return find_element(job, view->storage->hook_data,
                        view->base + (view->offset + displacement) * view->element_size, 0);
}

struct element term_get_element(struct job *job, const struct term *term, int64_t index, uint32_t age)
{
    return find_element(job, term->writes, get_address(term->layout, index), age);
}

static void add_boundary(struct index_list *list, const struct term *term, int64_t address)
{
    int64_t index = find_index(term->layout, address);
    if (index >= 0 && list->count < MAX_BOUNDARY_COUNT)
        list->items[list->count++] = index;
}

static void collect_boundaries(struct index_list *list, const struct term *term, uint32_t depth,
                               uint32_t *scan_length)
{
    const struct byte_layout *view = term->layout;
    for (const struct storage_write *write = term->writes; write && ++*scan_length < MAX_BOUNDARY_SCAN_LENGTH;
         write = write->previous) {
        if (write->layout->end <= view->begin || view->end <= write->layout->begin)
            continue;
        if (write->source && depth < MAX_BOUNDARY_DEPTH) {
            struct index_list copied = {};
            collect_boundaries(&copied, write->source, depth + 1, scan_length);
            for (uint32_t i = 0; i < copied.count; i++)
                add_boundary(list, term, get_address(write->layout, copied.items[i]));
        }
        if (covers_range(write->layout, view->begin, view->end))
            return;
        add_boundary(list, term, write->layout->begin);
        add_boundary(list, term, write->layout->end - 1);
    }
}

struct index_list term_find_boundaries(const struct term *term)
{
    struct index_list list = {};
    collect_boundaries(&list, term, 0, &(uint32_t){});
    return list;
}

static bool contains_either_end(const struct byte_layout *layout, const struct byte_layout *other)
{
    return find_index(layout, other->begin) >= 0 || find_index(layout, other->end - 1) >= 0;
}

bool terms_overlap(const struct term *a, const struct term *b)
{
    return a->element_count && b->element_count &&
           (contains_either_end(a->layout, b->layout) || contains_either_end(b->layout, a->layout));
}
