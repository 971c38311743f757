# The static library ortx_yyjson: the reader of yyjson, from the source of its Python binding.
ortx_fetch_sdist(yyjson_sdist NAME yyjson VERSION 4.0.6
  SHA256 fcd4dc15c1e39a30bf9fa85d56903029111506860fc3080ab0d81c6c6dacaa8c)
add_library(ortx_yyjson STATIC "${yyjson_sdist}/yyjson/yyjson.c")
target_include_directories(ortx_yyjson SYSTEM PUBLIC "${yyjson_sdist}/yyjson")
target_compile_definitions(ortx_yyjson PUBLIC yyjson_api=
  YYJSON_DISABLE_WRITER=1 YYJSON_DISABLE_UTILS=1 YYJSON_DISABLE_NON_STANDARD=1
  YYJSON_DISABLE_FAST_FP_CONV=1)
target_compile_options(ortx_yyjson PRIVATE -O2 -w)

# The library's own licence is the comment that its header starts with.
file(READ "${yyjson_sdist}/yyjson/yyjson.h" yyjson_header LIMIT 2000)
string(REGEX MATCH "Copyright.* THE[\r\n ]+SOFTWARE\\." yyjson_license "${yyjson_header}")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/yyjson/LICENSE" "${yyjson_license}\n")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/yyjson/LICENSE"
  DESTINATION "${SKBUILD_METADATA_DIR}/licenses/yyjson")
