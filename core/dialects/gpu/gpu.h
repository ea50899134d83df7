/* The host-side ops of the gpu dialect. */
#ifndef BUFD_DIALECTS_GPU_H
#define BUFD_DIALECTS_GPU_H

#include "core/ir/op_def.h"

extern const struct op_def gpu_alloc_op, gpu_dealloc_op, gpu_memcpy_op, gpu_memset_op, gpu_wait_op,
    gpu_launch_op, gpu_terminator_op, gpu_launch_func_op, gpu_host_register_op, gpu_host_unregister_op;

#endif
