# A room is a folder of sources and one CMake target, so that the linker keeps
# the arrows between rooms pointing one way: the tests link each room alone.

# tileray_room(TARGET DEPENDENCY...): every source below this folder.
function(tileray_room target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY TILERAY_ROOMS ${target})
endfunction()

# tileray_test(TARGET DEPENDENCY...): the sources of this folder, as one
# GoogleTest program. Its tests carry the target's name as their label.
function(tileray_test target)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${target} ${sources})
  # Optimising test bodies only lengthens the build.
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  set_target_properties(${target} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       NO_PRETTY_VALUES
                       PROPERTIES LABELS ${target} TIMEOUT 300)
endfunction()

# Adds every folder that the patterns' CMakeLists.txt files are in.
function(tileray_add_rooms)
  file(GLOB lists CONFIGURE_DEPENDS ${ARGN})
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# tileray_module(NAME SOURCE DEPENDENCY...): lib/tileray/NAME.so, which
# LoadOnDemand() opens.
function(tileray_module name source)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX ""
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tileray)
endfunction()

# tileray_link_abseil_statically(TARGET PART...): Abseil is some forty shared
# libraries, and opening them is half of a small render. Not for a target that
# links gRPC, which brings its own copy. Only some parts can go into a module.
function(tileray_link_abseil_statically target)
  get_target_property(shared absl::base LOCATION)
  cmake_path(GET shared PARENT_PATH folder)
  list(TRANSFORM ARGN REPLACE ".+" "${folder}/libabsl_\\0.a")
  file(GLOB archives ${ARGN})
  # Options come first on the linker's line, so the archives win.
  target_link_options(${target} PRIVATE ${archives} LINKER:--as-needed)
endfunction()
