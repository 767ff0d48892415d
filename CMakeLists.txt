cmake_minimum_required(VERSION 3.25)
# The newest Clang, unless a compiler or a toolchain that names one is given.
find_program(CMAKE_C_COMPILER NAMES clang-22 clang-21 clang-20 clang-19 clang cc)
find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++-21 clang++-20 clang++-19 clang++ c++)
project(tileray VERSION 0.3.0 LANGUAGES C CXX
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
include(scripts/cmake/unity.cmake)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
