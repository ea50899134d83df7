#include "server/result.h"

#include "server/shared_memory.h"

#include <assert.h>
#include <stdlib.h>

/* The cache's tree node, and malloc's headers. */
constexpr size_t BOOKKEEPING_BYTES = 128;

static size_t get_payload_size(const struct result *result)
{
    return result->body.size + result->messages.size + result->report.size;
}

size_t result_get_size(const struct result *result)
{
    return sizeof *result + BOOKKEEPING_BYTES + get_payload_size(result);
}

/* If `mapping` is null, the caller fills the parts. */
static struct result *allocate_result(unsigned status, bool is_json, const size_t part_sizes[PART_COUNT],
                                      char *mapping, struct memory_budget *memory)
{
    struct result *result = malloc(sizeof *result + (mapping ? 0 : sum_part_sizes(part_sizes)));
    if (!result)
        return nullptr;
    char *payload = mapping ? mapping : result->bytes;
    *result = (struct result){
        .status = status,
        .is_json = is_json,
        .content_type = reply_get_content_type(is_json),
        .body = {payload, part_sizes[PART_BODY]},
        .messages = {payload + part_sizes[PART_BODY], part_sizes[PART_MESSAGES]},
        .report = {payload + part_sizes[PART_BODY] + part_sizes[PART_MESSAGES], part_sizes[PART_REPORT]},
        .is_mapped = mapping,
        .memory = memory,
    };
    return result_retain(result);
}

static void copy_part(struct reply_bytes destination, const char *source)
{
    if (destination.size)
        memcpy(destination.data, source, destination.size);
}

struct result *result_create(struct reply *reply, unsigned status, struct memory_budget *memory)
{
    const size_t part_sizes[PART_COUNT] = {reply->body.size, reply->messages.size, reply->report.size};
    struct result *result = allocate_result(status, reply->is_json, part_sizes, nullptr, memory);
    if (result) {
        copy_part(result->body, reply->body.data);
        copy_part(result->messages, reply->messages.data);
        copy_part(result->report, reply->report.data);
    }
    reply_free(reply);
    return result;
}

struct result *result_copy_parts(const struct channel_reply *header, const char *payload,
                                 struct memory_budget *memory)
{
    struct result *result = allocate_result(reply_get_http_status(header->outcome), header->is_json,
                                            header->part_sizes, nullptr, memory);
    if (result)
        memcpy(result->bytes, payload, get_payload_size(result));
    return result;
}

struct result *result_adopt_mapping(const struct channel_reply *header, char *mapping,
                                    struct memory_budget *memory)
{
    struct result *result = allocate_result(reply_get_http_status(header->outcome), header->is_json,
                                            header->part_sizes, mapping, memory);
    if (!result)
        shared_memory_unmap(mapping, sum_part_sizes(header->part_sizes));
    return result;
}

static void free_if_unreferenced(struct result *result)
{
    if (result->reference_count || result->in_cache)
        return;
    if (result->is_mapped)
        memory_budget_unmap_file(result->memory, result->body.data, get_payload_size(result), -1);
    free(result);
}

/* The bytes are already allocated, so they are charged even past the limit. Only new requests are
 * rejected. */
struct result *result_retain(struct result *result)
{
    if (result->reference_count++ == 0)
        memory_budget_charge(result->memory, result_get_size(result));
    return result;
}

void result_release(struct result *result)
{
    assert(result->reference_count > 0);
    if (--result->reference_count == 0)
        memory_budget_release(result->memory, result_get_size(result));
    free_if_unreferenced(result);
}

void result_mark_evicted(struct result *result)
{
    result->in_cache = false;
    free_if_unreferenced(result);
}
