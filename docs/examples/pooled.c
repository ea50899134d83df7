/* Bufferizes a function through the C API, with its buffers taken from a pool of the user's own. */
#include <bufd.h>

#include <inttypes.h>
#include <stdio.h>

static const char program[] =
    "func.func @update(%t: tensor<8xf32>, %v: f32, %i: index) -> (tensor<8xf32>, f32) {\n"
    "  %new = tensor.insert %v into %t[%i] : tensor<8xf32>\n"
    "  %old = tensor.extract %t[%i] : tensor<8xf32>\n"
    "  return %new, %old : tensor<8xf32>, f32\n"
    "}\n";

static bufd_replacement replace_allocation(void *context, const bufd_site *site)
{
    (void)context;
    printf("line %u allocates %s: %s\n", site->line, site->type, site->cause);
    return (bufd_replacement){.op = "pool.take", .attributes = "{pool = \"scratch\"}"};
}

static bufd_replacement replace_free(void *context, const bufd_site *site)
{
    (void)context;
    (void)site;
    return (bufd_replacement){.op = "pool.give"};
}

static bufd_replacement replace_copy(void *context, const bufd_site *site)
{
    (void)context;
    return (bufd_replacement){.function = site->bytes == 32 ? "copy_32_bytes" : NULL};
}

int main(void)
{
    bufd_compiler *compiler = bufd_compiler_create();
    if (!compiler)
        return BUFD_FAILED;
    const bufd_option options[] = {{"pipeline", "upstream"}, {"filename", "update.mlir"}, {NULL, NULL}};
    const bufd_callbacks callbacks = {
        .allocate = replace_allocation, .free = replace_free, .copy = replace_copy};
    bufd_result *result = bufd_compile(compiler, program, options, &callbacks);
    fputs(bufd_result_messages(result), stderr);
    bufd_status status = bufd_result_status(result);
    if (status == BUFD_OK) {
        printf("%" PRId64 " bytes copied\n", bufd_result_stats(result).copied_bytes);
        fputs(bufd_result_output(result, NULL), stdout);
    }
    bufd_result_destroy(result);
    bufd_compiler_destroy(compiler);
    return status;
}
