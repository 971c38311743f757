#include "platform.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include <cstdint>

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

void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  pthread_atfork(before, in_parent, in_child);
}

}  // namespace ortx::host::platform
