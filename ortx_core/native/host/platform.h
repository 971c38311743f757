// Every call that the host makes to the operating system. A port replaces platform.cc.
#pragma once

#include <cstddef>
#include <string>

namespace ortx::host::platform {

// The library stays loaded until exit, since ONNX Runtime keeps pointers into it. Throws.
void* open_library(const std::string& path);
void* find_symbol(void* library, const char* name);

// The path by which the library that holds `address` was opened.
std::string library_path_of(const void* address);

// How many bytes from `address` on belong to the same mapped part of its library.
size_t mapped_bytes_from(const void* address);

// Tells the allocator that a few buffers of this size will be made and freed again and again.
void expect_buffers(size_t bytes);

// Runs `before` ahead of each fork, then one of the others on each side of it.
void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

}  // namespace ortx::host::platform
