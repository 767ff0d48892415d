cmake_minimum_required(VERSION 3.25)
project(tileray VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "A distributed ray tracer for POV-Ray scenes")

include(scripts/cmake/toolchain.cmake)
include(scripts/cmake/rooms.cmake)
include(CTest)

find_package(absl REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(proto)
add_subdirectory(common)
add_subdirectory(coordinator)
add_subdirectory(worker)
add_subdirectory(deploy)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
