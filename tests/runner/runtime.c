/* What executed programs link against: a checking heap, and a way to run many programs in one process.
 *
 * Fresh and freed bytes are poisoned and no block is reused, so a read of either shows as a wrong value.
 * Each program runs in a child of its own, so its heap starts empty and its crash harms no other. */
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int FRESH = 0xA5;
constexpr int FREED = 0xDD;
constexpr int GUARD = 0xEE;
constexpr int GUARD_BYTES = 64;
constexpr int CPU_SECONDS = 3;
constexpr int HEAP_LIMIT = 1 << 30;
constexpr int TIMEOUT_SECONDS = 120;
constexpr int MAX_RETAINED = 256;

struct block {
    struct block *next;
    unsigned char *bytes; /* with a guard on either side */
    size_t size;
    bool live;
};

static pthread_mutex_t heap_mutex = PTHREAD_MUTEX_INITIALIZER;
static struct block *blocks;
static size_t allocs, total_bytes, live_bytes, peak_bytes, bad_frees;

/* MLIR's lowering calls the heap by these reserved names. */
void *checked_alloc(size_t size) __asm__("_mlir_memref_to_llvm_alloc");
void checked_free(void *pointer) __asm__("_mlir_memref_to_llvm_free");
void run_isolated(void (*program)(void));
/* External functions for programs to call. The parameters are those of a lowered memref<?xi32>. */
void push_buffer(int32_t *allocated, int32_t *aligned, int64_t offset, int64_t size, int64_t stride);
int32_t pop_buffer_and_load(int64_t index);

void *checked_alloc(size_t size)
{
    pthread_mutex_lock(&heap_mutex);
    if (size > HEAP_LIMIT - total_bytes)
        abort();
    struct block *block = malloc(sizeof *block + GUARD_BYTES + size + GUARD_BYTES);
    if (!block)
        abort();
    unsigned char *bytes = (unsigned char *)(block + 1) + GUARD_BYTES;
    *block = (struct block){.next = blocks, .bytes = bytes, .size = size, .live = true};
    memset(bytes - GUARD_BYTES, GUARD, GUARD_BYTES);
    memset(bytes, FRESH, size);
    memset(bytes + size, GUARD, GUARD_BYTES);
    blocks = block;
    allocs++;
    total_bytes += size;
    live_bytes += size;
    if (live_bytes > peak_bytes)
        peak_bytes = live_bytes;
    pthread_mutex_unlock(&heap_mutex);
    return bytes;
}

void checked_free(void *pointer)
{
    pthread_mutex_lock(&heap_mutex);
    struct block *block = blocks;
    while (block && block->bytes != pointer)
        block = block->next;
    if (!block || !block->live) {
        bad_frees++;
    } else {
        block->live = false;
        live_bytes -= block->size;
        memset(block->bytes, FREED, block->size);
    }
    pthread_mutex_unlock(&heap_mutex);
}

static const int32_t *retained[MAX_RETAINED];
static size_t retained_count;

void push_buffer([[maybe_unused]] int32_t *allocated, int32_t *aligned, int64_t offset,
                 [[maybe_unused]] int64_t size, [[maybe_unused]] int64_t stride)
{
    if (retained_count == MAX_RETAINED)
        abort();
    retained[retained_count++] = aligned + offset;
}

int32_t pop_buffer_and_load(int64_t index)
{
    return retained[--retained_count][index];
}

static bool is_filled_with(const unsigned char *bytes, size_t size, int value)
{
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != value)
            return false;
    return true;
}

static void report_heap_and_exit(void)
{
    pthread_mutex_lock(&heap_mutex);
    size_t leaks = 0, bad_writes = 0;
    for (const struct block *block = blocks; block; block = block->next) {
        leaks += block->live;
        bad_writes += !is_filled_with(block->bytes - GUARD_BYTES, GUARD_BYTES, GUARD);
        bad_writes += !is_filled_with(block->bytes + block->size, GUARD_BYTES, GUARD);
        bad_writes += !block->live && !is_filled_with(block->bytes, block->size, FREED);
    }
    printf("\n@heap allocs=%zu peak=%zu leaks=%zu bad_frees=%zu bad_writes=%zu\n", allocs, peak_bytes, leaks,
           bad_frees, bad_writes);
    fflush(stdout);
    _exit(0);
}

/* Prints the program's output, then "@heap ..." if it returned or called exit(), then "@end SIGNAL". */
void run_isolated(void (*program)(void))
{
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS + 1});
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        /* LLVM's handlers would spend seconds on a stack trace. */
        for (int number = 1; number < NSIG; number++)
            signal(number, SIG_DFL);
        alarm(TIMEOUT_SECONDS); /* a deadlock uses no CPU time */
        atexit(report_heap_and_exit);
        program();
        report_heap_and_exit();
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        abort();
    printf("\n@end %d\n", WIFSIGNALED(status) ? WTERMSIG(status) : 0);
    fflush(stdout);
}
