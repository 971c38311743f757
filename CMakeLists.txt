cmake_minimum_required(VERSION 3.26)
project(ortx_core VERSION ${SKBUILD_PROJECT_VERSION} LANGUAGES CXX)

set(native "${PROJECT_SOURCE_DIR}/ortx_core/native")
find_package(ortx CONFIG REQUIRED PATHS "${native}/sdk/cmake" NO_DEFAULT_PATH)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_INSTALL_RPATH "$ORIGIN")

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS "${native}/host/*.cc")
list(REMOVE_ITEM host_sources "${native}/host/stub.cc")
add_library(host SHARED ${host_sources})
target_include_directories(host PUBLIC "${native}/host")
target_link_libraries(host PUBLIC ortx::sdk PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
# ONNX Runtime unloads a library with its last session, but the registry must last.
target_link_options(host PRIVATE LINKER:-z,nodelete LINKER:--no-undefined LINKER:-Bsymbolic-functions)
# The version in the name lets a bundle and another release of the core share a process.
set_target_properties(host PROPERTIES OUTPUT_NAME ortx_host-${PROJECT_VERSION})

add_library(stub SHARED "${native}/host/stub.cc")
target_link_libraries(stub PRIVATE host)
set_target_properties(stub PROPERTIES OUTPUT_NAME ortx)
set_target_properties(host stub PROPERTIES CXX_VISIBILITY_PRESET default)

file(GLOB bridge_sources CONFIGURE_DEPENDS "${native}/bridge/*.cc")
pybind11_add_module(_bridge NO_EXTRAS ${bridge_sources})
target_link_libraries(_bridge PRIVATE host)
target_compile_definitions(_bridge PRIVATE ORTX_HOST_FILE_NAME="$<TARGET_FILE_NAME:host>")

foreach(target host stub _bridge)
  ortx_enable_warnings(${target})
endforeach()
# Parsing the same headers for each small file would take most of the build.
set_target_properties(_bridge PROPERTIES UNITY_BUILD ON)
install(TARGETS host stub _bridge LIBRARY DESTINATION ortx_core)
