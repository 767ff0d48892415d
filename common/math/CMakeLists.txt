# The scalar half. Files named lane*.cc belong to the tracer's modules.
pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET GLOBAL sleef)
file(GLOB sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/lane[^/]*$")
add_library(math STATIC ${sources})
target_link_libraries(math PUBLIC PkgConfig::SLEEF)
