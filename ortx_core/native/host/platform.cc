#include "platform.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>

#include "ortx/error.h"

namespace ortx::host::platform {

void* open_library(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (!library) fail(dlerror());
  return library;
}

void* find_symbol(void* library, const char* name) { return dlsym(library, name); }

std::string library_path_of(const void* address) {
  Dl_info info;
  if (!dladdr(address, &info)) fail("the custom-op library can't find its own path");
  return info.dli_fname;
}

size_t mapped_bytes_from(const void* address) {
  struct Search {
    uintptr_t address;
    size_t bytes;
  } search{reinterpret_cast<uintptr_t>(address), 0};
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* data) {
        Search& search = *static_cast<Search*>(data);
        for (int i = 0; i < library->dlpi_phnum; ++i) {
          const auto& segment = library->dlpi_phdr[i];
          const uintptr_t offset = search.address - (library->dlpi_addr + segment.p_vaddr);
          if (segment.p_type == PT_LOAD && offset < segment.p_memsz) {
            search.bytes = segment.p_memsz - offset;
            return 1;
          }
        }
        return 0;
      },
      &search);
  return search.bytes;
}

void expect_buffers(size_t bytes) {
  // glibc gives free memory back to the system once there is twice as much as the largest block
  // that it has seen freed, up to 32 MiB. A few equal buffers pass that mark on every run, and
  // faulting them in again takes ten times as long as filling them. So show it a larger block.
  constexpr size_t kBuffers = 4, kLargestBlock = 31 << 20;
  static std::atomic<size_t> shown{128 << 10};
  const size_t block = std::min(bytes, kLargestBlock / kBuffers) * kBuffers;
  if (block <= shown.load(std::memory_order_relaxed)) return;
  shown = block;
  void* volatile untouched = std::malloc(block);
  std::free(untouched);
}

void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  pthread_atfork(before, in_parent, in_child);
}

}  // namespace ortx::host::platform
