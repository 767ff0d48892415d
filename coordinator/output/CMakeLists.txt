find_package(JPEG REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET GLOBAL libisal)

tileray_room(output options identity module absl::statusor
             absl::strings absl::str_format JPEG::JPEG ZLIB::ZLIB
             PkgConfig::ISAL Threads::Threads)
target_compile_definitions(output PRIVATE XXH_INLINE_ALL)
add_dependencies(output exr-writer)
