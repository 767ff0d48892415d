file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(farm STATIC ${sources})
target_link_libraries(farm PUBLIC address crew module scheduler)
