#include "server/compressor.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

constexpr size_t BLOCK_BYTES = 128 << 10;
/* Both libraries expand a block by less than this factor, so one call always consumes it. */
constexpr size_t MAX_EXPANSION = 2;
constexpr int COMPRESSION_LEVEL = 1;
constexpr int GZIP_MEMORY_LEVEL = 8;
/* An upper bound on the buffers and the library's state at that level. */
constexpr size_t COMPRESSOR_BYTES = 2 << 20;

struct compressor {
    struct response_source source;
    struct memory_budget *memory;
    ZSTD_CCtx *zstd; /* null for gzip */
    z_stream gzip;
    bool is_finished;
    size_t input_offset;           /* in the source */
    size_t output_size, sent_size; /* of the current block */
    char input[BLOCK_BYTES];
    char output[MAX_EXPANSION * BLOCK_BYTES];
};

static void destroy_compressor(void *data)
{
    struct compressor *compressor = data;
    if (compressor->source.release)
        compressor->source.release(compressor->source.data);
    ZSTD_freeCCtx(compressor->zstd);
    deflateEnd(&compressor->gzip);
    memory_budget_release(compressor->memory, COMPRESSOR_BYTES);
    free(compressor);
}

static bool compress_block(struct compressor *compressor, size_t size)
{
    compressor->sent_size = 0;
    if (compressor->zstd) {
        ZSTD_outBuffer output = {compressor->output, sizeof compressor->output, 0};
        size_t status =
            ZSTD_compressStream2(compressor->zstd, &output, &(ZSTD_inBuffer){compressor->input, size, 0},
                                 compressor->is_finished ? ZSTD_e_end : ZSTD_e_flush);
        compressor->output_size = output.pos;
        return status == 0;
    }
    z_stream *stream = &compressor->gzip;
    stream->next_in = (Bytef *)compressor->input;
    stream->avail_in = (uInt)size;
    stream->next_out = (Bytef *)compressor->output;
    stream->avail_out = sizeof compressor->output;
    int status = deflate(stream, compressor->is_finished ? Z_FINISH : Z_SYNC_FLUSH);
    compressor->output_size = sizeof compressor->output - stream->avail_out;
    return status == (compressor->is_finished ? Z_STREAM_END : Z_OK);
}

static ssize_t read_compressed(void *data, uint64_t, char *block, size_t capacity)
{
    struct compressor *compressor = data;
    if (compressor->sent_size == compressor->output_size) {
        if (compressor->is_finished)
            return MHD_CONTENT_READER_END_OF_STREAM;
        ssize_t size = compressor->source.read(compressor->source.data, compressor->input_offset,
                                               compressor->input, BLOCK_BYTES);
        if (size == 0 || size == MHD_CONTENT_READER_END_WITH_ERROR)
            return size;
        compressor->is_finished = size == MHD_CONTENT_READER_END_OF_STREAM;
        size_t input_size = compressor->is_finished ? 0 : (size_t)size;
        compressor->input_offset += input_size;
        if (!compress_block(compressor, input_size))
            return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    size_t size = compressor->output_size - compressor->sent_size;
    size = size < capacity ? size : capacity;
    memcpy(block, compressor->output + compressor->sent_size, size);
    compressor->sent_size += size;
    return (ssize_t)size;
}

static bool init_library(struct compressor *compressor, enum content_coding coding)
{
    if (coding == CODING_GZIP)
        return deflateInit2(&compressor->gzip, COMPRESSION_LEVEL, Z_DEFLATED, GZIP_WINDOW_BITS,
                            GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK;
    compressor->zstd = ZSTD_createCCtx();
    return compressor->zstd && !ZSTD_isError(ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_compressionLevel,
                                                                    COMPRESSION_LEVEL));
}

struct MHD_Response *create_compressed_response(enum content_coding coding, struct response_source source,
                                                struct memory_budget *memory)
{
    struct compressor *compressor = calloc(1, sizeof *compressor);
    if (!compressor || !memory_budget_reserve(memory, COMPRESSOR_BYTES)) {
        free(compressor);
        return nullptr;
    }
    compressor->memory = memory;
    struct MHD_Response *response =
        init_library(compressor, coding)
            ? MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, read_compressed, compressor,
                                                destroy_compressor)
            : nullptr;
    if (!response) {
        destroy_compressor(compressor);
        return nullptr;
    }
    if (!MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_ENCODING,
                                 content_coding_get_name(coding))) {
        MHD_destroy_response(response);
        return nullptr;
    }
    compressor->source = source;
    return response;
}
