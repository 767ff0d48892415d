file(GLOB sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/main.cc$")
add_library(worker STATIC ${sources})
target_link_libraries(worker PUBLIC pool listener module terminal wire absl::flags
                      absl::flags_reflection absl::str_format absl::time)

target_link_libraries(worker PRIVATE flag_reader)

add_executable(tileray-worker main.cc)
target_link_libraries(tileray-worker PRIVATE worker)
