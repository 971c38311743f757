cmake_minimum_required(VERSION 3.26)
project(ortx_plugin_math LANGUAGES CXX)

# An sdist carries copies under bundled/; a checkout has the originals.
find_package(ortx CONFIG REQUIRED NO_DEFAULT_PATH
  PATHS "${PROJECT_SOURCE_DIR}/bundled/sdk/cmake" "${PROJECT_SOURCE_DIR}/../../ortx_core/native/sdk/cmake")
find_path(ORTX_SHARED_DIR broadcasting.h REQUIRED NO_DEFAULT_PATH
  PATHS "${PROJECT_SOURCE_DIR}/bundled/shared" "${PROJECT_SOURCE_DIR}/../shared")

# Both libraries are headers inside wheels of build-system.requires, whose site-packages folder
# scikit-build-core puts on the search path. Set either variable to use another copy.
find_path(ORTX_EIGEN_DIR Eigen/Core REQUIRED NO_CMAKE_SYSTEM_PATH NO_CACHE
  HINTS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES cmeel.prefix/include/eigen3)
find_path(ORTX_POCKETFFT_DIR pocketfft.hpp REQUIRED NO_CMAKE_SYSTEM_PATH NO_CACHE
  HINTS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES pythran/pythonic/numpy/fft)

file(GLOB sources CONFIGURE_DEPENDS native/*.cc)
ortx_add_plugin(math PACKAGE ortx_plugin_math SOURCES ${sources})
target_include_directories(ortx_math PRIVATE ${ORTX_SHARED_DIR})

# Compiles native/tuned for one instruction set. The libraries' namespaces are renamed, so that the
# linker can't mix up the two builds of a template.
function(add_tuned_build name)
  file(GLOB sources CONFIGURE_DEPENDS native/tuned/*.cc)
  add_library(tuned_${name} STATIC ${sources})
  target_include_directories(tuned_${name} SYSTEM PRIVATE ${ORTX_EIGEN_DIR} ${ORTX_POCKETFFT_DIR})
  target_compile_definitions(tuned_${name} PRIVATE
    INSTRUCTION_SET=${name} Eigen=Eigen_${name} pocketfft=pocketfft_${name}
    EIGEN_MPL2_ONLY EIGEN_NO_DEBUG POCKETFFT_NO_MULTITHREADING)
  target_compile_options(tuned_${name} PRIVATE ${ARGN})
  ortx_enable_warnings(tuned_${name})
  target_link_libraries(ortx_math PRIVATE tuned_${name})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Few processors lack AVX2, so their build favours compile time. It is linked first, because the
  # linker keeps the first copy of the standard library's templates.
  add_tuned_build(baseline -O1)
  add_tuned_build(avx2 -O2 -mavx2 -mfma)
else()
  add_tuned_build(baseline -O2)
endif()

# pocketfft's licence is the comment that its header starts with.
file(READ "${ORTX_POCKETFFT_DIR}/pocketfft.hpp" header LIMIT 4096)
string(REGEX MATCH "This file is part of pocketfft.*SUCH DAMAGE\\.\n" licence "${header}")
file(WRITE "${PROJECT_BINARY_DIR}/pocketfft.txt" "${licence}")
install(FILES "${PROJECT_BINARY_DIR}/pocketfft.txt" licenses/eigen.txt
  DESTINATION ortx_plugin_math/licenses)
