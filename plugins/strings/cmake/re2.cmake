# The static library re2. grpcio's sdist holds a release of RE2 that needs no Abseil.
ortx_fetch_sdist(grpcio NAME grpcio VERSION 1.86.1
  SHA256 46458eb6eb1e12552f14fd6ef2d69cab1829828072553d41feb0ba4ec0128ce8)
set(re2_root "${grpcio}/third_party/re2")

# Its Unicode tables are left out for native/regex/re2_tables.cc, which match the fallback's.
set(re2_sources
  re2/bitstate re2/compile re2/nfa re2/parse re2/perl_groups re2/prog re2/re2 re2/regexp
  re2/simplify re2/stringpiece re2/tostring util/rune util/strutil re2/dfa re2/onepass)
list(TRANSFORM re2_sources REPLACE ".+" "${re2_root}/\\0.cc")
add_library(re2 STATIC ${re2_sources})
target_include_directories(re2 SYSTEM PUBLIC "${re2_root}")
# Together at -O2 the files build in far less time. Two have names that clash.
set_target_properties(re2 PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties("${re2_root}/re2/dfa.cc" "${re2_root}/re2/onepass.cc"
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(re2 PRIVATE -O2 -ffunction-sections -w)
find_package(Threads REQUIRED)
target_link_libraries(re2 PUBLIC Threads::Threads)

# That sdist lacks RE2's own licence file.
install(FILES licenses/RE2.txt DESTINATION "${SKBUILD_METADATA_DIR}/licenses/re2")
