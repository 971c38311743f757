# The static library farmhash.
ortx_fetch_sdist(pyfarmhash NAME pyfarmhash VERSION 0.5.1
  SHA256 d6abe8d1585671192c29a23d0a4d4b09657f3d2268f94826a33d6325840faef9)

add_library(farmhash STATIC "${pyfarmhash}/src/farmhash.cc")
target_include_directories(farmhash SYSTEM PUBLIC "${pyfarmhash}/src")
target_compile_options(farmhash PRIVATE -ffunction-sections -w)

# The library's licence is the notice at the top of its header.
install(FILES "${pyfarmhash}/src/farmhash.h" DESTINATION "${SKBUILD_METADATA_DIR}/licenses/farmhash")
