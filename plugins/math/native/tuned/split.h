// How the code of this folder reaches the thread pool.
//
// Eigen and pocketfft choose their instructions when they are compiled, so this folder is compiled
// once for each instruction set, into the namespace INSTRUCTION_SET. It uses nothing of the SDK:
// the linker keeps one copy of an inline function, and no AVX2 copy must end up in other code.
#pragma once

#include <cstdint>
#include <functional>

namespace tuned {

// Calls task(begin, end) for pieces of [0, size), on several threads if some are free.
using Task = std::function<void(int64_t begin, int64_t end)>;
using Split = std::function<void(int64_t size, int64_t grain, const Task& task)>;

}  // namespace tuned
