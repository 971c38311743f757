cmake_minimum_required(VERSION 3.18)
project(cpp_host LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

set(ORTX_BUNDLE "" CACHE PATH "The folder that `ortx bundle` wrote")
find_library(ORTX_LIBRARY ortx PATHS "${ORTX_BUNDLE}" NO_DEFAULT_PATH REQUIRED)
find_path(ONNXRUNTIME_INCLUDE onnxruntime_cxx_api.h
  PATH_SUFFIXES onnxruntime onnxruntime/core/session REQUIRED)
find_library(ONNXRUNTIME_LIBRARY onnxruntime REQUIRED)

# conda-forge's library needs a newer libstdc++ than some compilers have, and brings it along.
add_link_options(LINKER:--allow-shlib-undefined)
include_directories(SYSTEM "${ONNXRUNTIME_INCLUDE}")
link_libraries("${ONNXRUNTIME_LIBRARY}")

# Needs nothing of ortx to build: it is given the library's path when it runs.
add_executable(run_text run_text.cc)

add_executable(own_operators own_operators.cc)
target_include_directories(own_operators PRIVATE "${ORTX_BUNDLE}")
target_link_libraries(own_operators PRIVATE "${ORTX_LIBRARY}")
