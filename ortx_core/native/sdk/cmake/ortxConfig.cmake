# The ortx plugin SDK: find_package(ortx CONFIG REQUIRED PATHS <this folder> NO_DEFAULT_PATH)

option(ORTX_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Libraries linked into a plugin must not clash with other copies in the process.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

get_filename_component(ORTX_SDK_DIR "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
if(NOT TARGET ortx::sdk)
  add_library(ortx::sdk INTERFACE IMPORTED)
  target_include_directories(ortx::sdk INTERFACE "${ORTX_SDK_DIR}/include")
  set_target_properties(ortx::sdk PROPERTIES SYSTEM OFF)
endif()

function(ortx_enable_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${ORTX_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# ortx_add_plugin(NAME PACKAGE python_package SOURCES files...)
# Makes the target ortx_NAME from the sources and native/operators.h, and puts it in the package.
function(ortx_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "PACKAGE" "SOURCES")
  set(target ortx_${name})
  add_library(${target} MODULE ${ARG_SOURCES} "${ORTX_SDK_DIR}/src/plugin_entry.cc")
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/native")
  target_link_libraries(${target} PRIVATE ortx::sdk)
  # --no-undefined turns a missing kernel into a build error instead of a failure to load.
  target_link_options(${target} PRIVATE
    LINKER:--no-undefined LINKER:--gc-sections
    "LINKER:--version-script=${ORTX_SDK_DIR}/src/exports.map")
  ortx_enable_warnings(${target})
  install(TARGETS ${target} LIBRARY DESTINATION ${ARG_PACKAGE})
endfunction()

# ortx_fetch_sdist(VARIABLE NAME distribution VERSION version SHA256 hash)
# Sets VARIABLE to the unpacked source distribution, which pip fetches from the user's own index;
# list pip in build-system.requires. -DORTX_SOURCE_<distribution>=DIR uses a local tree instead.
function(ortx_fetch_sdist variable)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "NAME;VERSION;SHA256" "")
  if(ORTX_SOURCE_${ARG_NAME})
    set(${variable} "${ORTX_SOURCE_${ARG_NAME}}" PARENT_SCOPE)
    return()
  endif()
  set(folder "${CMAKE_BINARY_DIR}/sdists/${ARG_NAME}-${ARG_VERSION}")
  if(NOT EXISTS "${folder}/complete")
    find_package(Python REQUIRED COMPONENTS Interpreter)
    file(REMOVE_RECURSE "${folder}")
    file(WRITE "${folder}/pin.txt" "${ARG_NAME}==${ARG_VERSION} --hash=sha256:${ARG_SHA256}\n")
    execute_process(
      COMMAND "${Python_EXECUTABLE}" -m pip download --quiet --no-deps --no-binary ${ARG_NAME}
              --require-hashes --requirement pin.txt --dest archive
      WORKING_DIRECTORY "${folder}" RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR "pip could not fetch ${ARG_NAME} ${ARG_VERSION}. To build from a copy "
        "that you unpacked, pass -Ccmake.define.ORTX_SOURCE_${ARG_NAME}=DIR to pip.")
    endif()
    file(GLOB archive "${folder}/archive/*")
    file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${folder}/source")
    file(TOUCH "${folder}/complete")
  endif()
  file(GLOB source LIST_DIRECTORIES true "${folder}/source/*")
  set(${variable} "${source}" PARENT_SCOPE)
endfunction()
