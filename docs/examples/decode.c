/* Runs attention.mlir on a prompt, and then on its own outputs, in static memory only. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

constexpr int WIDTH = 4;
constexpr int PROMPT_LENGTH = 3;
constexpr int MAX_LENGTH = 7;

/* MLIR's descriptors of memref<?x4xf32> and memref<?xi8>. */
struct matrix {
    void *allocated, *aligned;
    int64_t offset, sizes[2], strides[2];
};

struct bytes {
    void *allocated, *aligned;
    int64_t offset, size, stride;
};

// NOLINTBEGIN(bugprone-reserved-identifier): MLIR chooses these names
void _mlir_ciface_step(struct matrix *tokens, struct matrix *weights, struct matrix *keys,
                       struct matrix *values, struct matrix *output, struct bytes *workspace);
int64_t _mlir_ciface_step_workspace_size(int64_t token_count, int64_t key_count, int64_t value_count);
// NOLINTEND(bugprone-reserved-identifier)

static float tokens[PROMPT_LENGTH][WIDTH] = {{1, 0, 0, 1}, {0, 1, 1, 0}, {1, 1, 0, 0}};
static float weights[WIDTH][WIDTH] = {{0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 0}};
static float keys[MAX_LENGTH][WIDTH], values[MAX_LENGTH][WIDTH];
alignas(64) static float output[PROMPT_LENGTH][WIDTH];
alignas(64) static char workspace[1024];

static struct matrix describe_rows(void *rows, int64_t row_count)
{
    return (struct matrix){rows, rows, 0, {row_count, WIDTH}, {WIDTH, 1}};
}

int main()
{
    setvbuf(stdout, nullptr, _IONBF, 0); /* the C library would allocate a buffer */
    for (int64_t count = PROMPT_LENGTH, length = count; length <= MAX_LENGTH; count = 1, length++) {
        int64_t size = _mlir_ciface_step_workspace_size(count, length, length);
        if (size > (int64_t)sizeof workspace)
            return 1;
        struct matrix arguments[] = {describe_rows(tokens, count), describe_rows(weights, WIDTH),
                                     describe_rows(keys, length), describe_rows(values, length),
                                     describe_rows(output, count)};
        _mlir_ciface_step(&arguments[0], &arguments[1], &arguments[2], &arguments[3], &arguments[4],
                          &(struct bytes){workspace, workspace, 0, size, 1});
        const float *last = output[count - 1];
        printf("token %d: %.3f %.3f %.3f %.3f\n", (int)length, last[0], last[1], last[2], last[3]);
        memcpy(tokens[0], last, sizeof tokens[0]);
    }
}
