# The static library ortx_unicode. Include its headers as "unicode/NAME.h".
file(GLOB unicode_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.cc")
add_library(ortx_unicode STATIC ${unicode_sources})
target_include_directories(ortx_unicode PUBLIC "${CMAKE_CURRENT_LIST_DIR}/..")
target_link_libraries(ortx_unicode PUBLIC ortx::sdk)
ortx_enable_warnings(ortx_unicode)
