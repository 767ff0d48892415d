# Compiler settings for the whole tree.

# The lanes are Clang's vectors. The space keeps CMake from wrapping the line.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19)
  message(FATAL_ERROR " tileray needs Clang 19 or later, not ${CMAKE_CXX_COMPILER_ID} "
          "${CMAKE_CXX_COMPILER_VERSION}: scripts/render installs one")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
# A fused multiply-add would give other bits than a CPU without one.
add_compile_options(-ffp-contract=off -fno-math-errno)
# Only with the tools of .ci/run, since others bring warnings of their own.
cmake_host_system_information(RESULT release QUERY DISTRIB_VERSION_CODENAME)
if(release STREQUAL bookworm AND NOT TILERAY_CONDA AND CMAKE_CXX_COMPILER_VERSION MATCHES "^22")
  set(strictness -Werror)
endif()
add_compile_options(-Wall -Wextra ${strictness} -Wno-missing-field-initializers
                    -Wno-psabi)
# libstdc++ 12 trips this one inside std::stable_sort.
add_compile_options(-Wno-deprecated-declarations)
add_link_options(-fuse-ld=lld)

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let every checkout share one cache.
  add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

set(TILERAY_SANITIZE "" CACHE STRING "A value for -fsanitize=")
if(TILERAY_SANITIZE)
  # Pictures need no sanitizer to say that NaN has no integer value.
  add_compile_options(-O1 -fsanitize=${TILERAY_SANITIZE}
                      -fno-sanitize=float-cast-overflow,vptr,function
                      -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${TILERAY_SANITIZE})
endif()

# The tracer is built once for each CPU level. Tests link the best level that
# this machine can run.
option(TILERAY_ALL_CPU_LEVELS "Build the tracer for every CPU level" ON)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  set(TILERAY_CPU_LEVELS baseline avx2 avx512)
  set(TILERAY_FLAGS_baseline -march=x86-64-v2)
  set(TILERAY_FLAGS_avx2 -march=x86-64-v3)
  set(TILERAY_FLAGS_avx512 -march=x86-64-v4 -mprefer-vector-width=512)
  set(TILERAY_NATIVE_LEVEL baseline)
  file(STRINGS /proc/cpuinfo cpu_flags REGEX "^flags" LIMIT_COUNT 1)
  if(cpu_flags MATCHES " avx512vl")
    set(TILERAY_NATIVE_LEVEL avx512)
  elseif(cpu_flags MATCHES " avx2")
    set(TILERAY_NATIVE_LEVEL avx2)
  endif()
else()
  set(TILERAY_CPU_LEVELS neon)
  set(TILERAY_NATIVE_LEVEL neon)
endif()
set(TILERAY_CPU_LEVEL "" CACHE STRING "A level to take as this machine's best")
if(TILERAY_CPU_LEVEL)
  set(TILERAY_NATIVE_LEVEL ${TILERAY_CPU_LEVEL})
endif()
if(NOT TILERAY_ALL_CPU_LEVELS)
  set(TILERAY_CPU_LEVELS ${TILERAY_NATIVE_LEVEL})
endif()
