// Refuses an output that a few bytes of input could make large enough to end the process.
#pragma once

#include "ortx/tensor.h"

namespace ortx::host {

uint64_t max_output_bytes();

// Returns the number of elements. Throws if the shape is negative or the output is too large.
size_t check_output_size(Shape shape, int32_t dtype);

// Throws if the strings of an output are too long together.
void check_text_size(uint64_t bytes);

}  // namespace ortx::host
