/* What the files of the gpu dialect share. */
#ifndef BUFD_DIALECTS_GPU_DEVICE_H
#define BUFD_DIALECTS_GPU_DEVICE_H

#include "core/ir/op_def.h"

/* Both end in null. */
extern const struct op_def *const gpu_device_ops[];
extern const struct enum_def *const gpu_enums[];

/* Verifies that the entry block has `leading_count` arguments, followed by the workgroup buffers. */
[[nodiscard]] bool gpu_verify_attributions(struct job *job, const struct op *op, uint32_t leading_count);

#endif
