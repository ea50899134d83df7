#include "server/decompressor.h"

#include "server/validation.h"

#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

/* One step ends once its input and output together reach this size. */
constexpr size_t STEP_BYTES = 1 << 20;
constexpr size_t BLOCK_BYTES = 128 << 10;

struct decompressor {
    enum content_coding coding;
    struct upload *compressed;
    size_t offset;          /* of the next input byte */
    bool is_between_frames; /* a body may be a concatenation of zstd frames or gzip members */
    ZSTD_DCtx *zstd;
    z_stream gzip;
    char block[BLOCK_BYTES];
};

struct decompressor *decompressor_create(enum content_coding coding, struct upload *compressed)
{
    struct decompressor *decompressor = calloc(1, sizeof *decompressor);
    if (!decompressor)
        return nullptr;
    decompressor->coding = coding;
    decompressor->compressed = upload_retain(compressed);
    decompressor->is_between_frames = true;
    if (coding == CODING_ZSTD)
        decompressor->zstd = ZSTD_createDCtx();
    if (coding == CODING_ZSTD ? decompressor->zstd != nullptr
                              : inflateInit2(&decompressor->gzip, GZIP_WINDOW_BITS) == Z_OK)
        return decompressor;
    decompressor_destroy(decompressor);
    return nullptr;
}

void decompressor_destroy(struct decompressor *decompressor)
{
    if (!decompressor)
        return;
    ZSTD_freeDCtx(decompressor->zstd);
    inflateEnd(&decompressor->gzip);
    upload_release(decompressor->compressed);
    free(decompressor);
}

bool decompressor_is_finished(const struct decompressor *decompressor)
{
    return decompressor->is_between_frames && decompressor->offset == decompressor->compressed->size;
}

/* These two advance the positions of `input` and `output`, and return the library's error message or null. */

static const char *decompress_zstd(struct decompressor *decompressor, ZSTD_inBuffer *input,
                                   ZSTD_outBuffer *output)
{
    size_t status = ZSTD_decompressStream(decompressor->zstd, output, input);
    decompressor->is_between_frames = status == 0;
    return ZSTD_isError(status) ? ZSTD_getErrorName(status) : nullptr;
}

static const char *decompress_gzip(struct decompressor *decompressor, ZSTD_inBuffer *input,
                                   ZSTD_outBuffer *output)
{
    z_stream *stream = &decompressor->gzip;
    if (decompressor->is_between_frames)
        inflateReset(stream);
    stream->next_in = (Bytef *)input->src;
    stream->avail_in = (uInt)input->size;
    stream->next_out = output->dst;
    stream->avail_out = (uInt)output->size;
    int status = inflate(stream, Z_NO_FLUSH);
    input->pos = input->size - stream->avail_in;
    output->pos = output->size - stream->avail_out;
    decompressor->is_between_frames = status == Z_STREAM_END;
    if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR)
        return nullptr;
    return stream->msg ? stream->msg : zError(status);
}

struct http_error decompressor_run_step(struct decompressor *decompressor, struct upload *output,
                                        char detail[HTTP_ERROR_DETAIL_BYTES])
{
    struct http_error error = {};
    for (size_t processed_size = 0;
         !error.kind && processed_size < STEP_BYTES && !decompressor_is_finished(decompressor);) {
        size_t remaining_size = decompressor->compressed->size - decompressor->offset;
        ZSTD_inBuffer input = {decompressor->compressed->body + decompressor->offset,
                               remaining_size < BLOCK_BYTES ? remaining_size : BLOCK_BYTES, 0};
        ZSTD_outBuffer block = {decompressor->block, BLOCK_BYTES, 0};
        const char *message = (decompressor->coding == CODING_ZSTD ? decompress_zstd : decompress_gzip)(
            decompressor, &input, &block);
        decompressor->offset += input.pos;
        processed_size += input.pos + block.pos;
        if (!message && !input.pos && !block.pos && !decompressor->is_between_frames)
            message = "the stream is truncated";
        if (message)
            return http_error_format(
                HTTP_ERROR_MALFORMED, detail, "the body is not valid %s near offset %zu: %s",
                content_coding_get_name(decompressor->coding), decompressor->offset, message);
        error = validate_body_size(output->size + block.pos, output->settings);
        /* The compressed body counts too, so a retry could not succeed. */
        if (!error.kind && decompressor->compressed->size + output->size + block.pos > output->memory->limit)
            error.kind = HTTP_ERROR_TOTAL_MEMORY;
        if (!error.kind && !upload_append(output, decompressor->block, block.pos))
            error.kind = HTTP_ERROR_MEMORY_FULL;
    }
    return error;
}
