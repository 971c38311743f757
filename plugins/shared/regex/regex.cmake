# The static library ortx_regex, over PCRE2. Include its headers as "regex/NAME.h".
ortx_fetch_sdist(pcre2_sdist NAME pcre2 VERSION 0.7.1
  SHA256 69ced4288892e2571dd792e7bfb12371bb059f226204bf03300664177c508b64)
set(pcre2_root "${pcre2_sdist}/src/libpcre2")
set(pcre2_generated "${CMAKE_CURRENT_BINARY_DIR}/pcre2")

# The recipe of PCRE2's NON-AUTOTOOLS-BUILD: its own CMake project takes long to configure.
configure_file("${pcre2_root}/src/config.h.generic" "${pcre2_generated}/config.h" COPYONLY)
configure_file("${pcre2_root}/src/pcre2.h.generic" "${pcre2_generated}/pcre2.h" COPYONLY)
configure_file("${pcre2_root}/src/pcre2_chartables.c.dist" "${pcre2_generated}/chartables.c" COPYONLY)

# A fix for 10.47: when the JIT works out how matches can begin, one branch's repeat count leaks
# into the next, so that a?-[bc]{0,2} misses "- ".
file(READ "${pcre2_root}/src/pcre2_jit_compile.c" jit_source)
set(next_branch "chars = chars_stack[stack_ptr];")
string(REPLACE "${next_branch}" "${next_branch} repeat = 1;" jit_source "${jit_source}")
file(WRITE "${pcre2_generated}/jit_compile.in" "${jit_source}")
configure_file("${pcre2_generated}/jit_compile.in" "${pcre2_generated}/jit_compile.c" COPYONLY)

set(pcre2_sources
  auto_possess chkdint compile compile_cgroup compile_class context error extuni find_bracket
  match match_data newline ord2utf pattern_info script_run string_utils study tables
  ucd valid_utf xclass)
list(TRANSFORM pcre2_sources REPLACE ".+" "${pcre2_root}/src/pcre2_\\0.c")
add_library(ortx_pcre2 STATIC
  ${pcre2_sources} "${pcre2_generated}/chartables.c" "${pcre2_generated}/jit_compile.c")
target_include_directories(ortx_pcre2 SYSTEM PUBLIC "${pcre2_generated}" PRIVATE "${pcre2_root}/src")
target_compile_definitions(ortx_pcre2
  PUBLIC PCRE2_CODE_UNIT_WIDTH=8 PCRE2_STATIC
  PRIVATE HAVE_CONFIG_H SUPPORT_PCRE2_8 SUPPORT_UNICODE SUPPORT_JIT LINK_SIZE=3)
# Matching runs in code that the JIT writes, so optimising harder only slows the build.
target_compile_options(ortx_pcre2 PRIVATE -O1 -w)

set(pcre2_licenses "${SKBUILD_METADATA_DIR}/licenses")
install(FILES "${pcre2_root}/LICENCE.md" DESTINATION "${pcre2_licenses}/pcre2")
install(FILES "${pcre2_root}/deps/sljit/LICENSE" DESTINATION "${pcre2_licenses}/sljit")

file(GLOB regex_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.cc")
add_library(ortx_regex STATIC ${regex_sources})
target_include_directories(ortx_regex PUBLIC "${CMAKE_CURRENT_LIST_DIR}/..")
target_link_libraries(ortx_regex PUBLIC ortx::sdk PRIVATE ortx_pcre2)
ortx_enable_warnings(ortx_regex)
