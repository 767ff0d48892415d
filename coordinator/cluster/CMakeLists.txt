file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(farm STATIC ${sources})
target_link_libraries(farm PUBLIC address pool module scheduler)

# The script that ssh runs, as a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS remote/ssh/far_side.sh)
file(READ remote/ssh/far_side.sh script)
file(CONFIGURE OUTPUT far_side.inc CONTENT "R\"script(@script@)script\"" @ONLY)

find_package(nlohmann_json REQUIRED)
pkg_check_modules(GZIP REQUIRED IMPORTED_TARGET GLOBAL libisal)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS remote/*.cc)
list(FILTER sources EXCLUDE REGEX "/module.cc$")
add_library(connector STATIC ${sources} worker_list.cc)
target_link_libraries(connector PUBLIC module net scheduler wire absl::str_format
                      PRIVATE PkgConfig::GZIP nlohmann_json::nlohmann_json)
target_compile_definitions(connector PRIVATE XXH_INLINE_ALL)
tileray_module(remote remote/module.cc connector)
add_dependencies(farm remote)
