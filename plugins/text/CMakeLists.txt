cmake_minimum_required(VERSION 3.26)
project(ortx_plugin_text LANGUAGES C CXX)

# An sdist carries copies under bundled/; a checkout has the originals.
find_package(ortx CONFIG REQUIRED NO_DEFAULT_PATH
  PATHS "${PROJECT_SOURCE_DIR}/bundled/sdk/cmake" "${PROJECT_SOURCE_DIR}/../../ortx_core/native/sdk/cmake")
find_path(ORTX_SHARED_DIR unicode REQUIRED NO_DEFAULT_PATH
  PATHS "${PROJECT_SOURCE_DIR}/bundled/shared" "${PROJECT_SOURCE_DIR}/../shared")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS native/*.cc)
ortx_add_plugin(text PACKAGE ortx_plugin_text SOURCES ${sources})

include(${ORTX_SHARED_DIR}/unicode/unicode.cmake)
include(${ORTX_SHARED_DIR}/regex/regex.cmake)
include(yyjson.cmake)
target_link_libraries(ortx_text PRIVATE ortx_unicode ortx_regex ortx_yyjson)
