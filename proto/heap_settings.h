/* Settings for the C library's heap. They apply to the whole process, so only a program's main() calls these.
 */
#ifndef BUFD_PROTO_HEAP_SETTINGS_H
#define BUFD_PROTO_HEAP_SETTINGS_H

/* A request's memory is freed whole, and the next request would otherwise fault the same pages in again. */
void heap_retain_freed_pages(void);
/* The same, and the next allocations lie on huge pages. Returns the padding before them, to be freed at exit.
 */
void *heap_move_to_huge_pages(void);

#endif
