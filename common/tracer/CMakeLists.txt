# Everything that works on lanes is built once for each CPU level, as a module
# that exports one function.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc ../math/lane*.cc)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

option(TILERAY_LTO "Optimise each tracer module as a whole" ON)
option(TILERAY_COUNT_LANES "Print how full each stage's packets were" OFF)
if(TILERAY_COUNT_LANES)
  add_compile_definitions(TILERAY_COUNT_LANES)
endif()

add_custom_target(tracer_modules)
foreach(level IN LISTS TILERAY_CPU_LEVELS)
  add_library(tracer_${level} OBJECT ${sources})
  target_compile_options(tracer_${level} PUBLIC ${TILERAY_FLAGS_${level}})
  target_link_libraries(tracer_${level} PUBLIC scene absl::flat_hash_map
                        absl::statusor Threads::Threads)
  # Clang keeps lanes in zmm16 and up across __tls_get_addr, which overwrites
  # them when a thread first comes by. This model never calls it.
  target_compile_options(tracer_${level} PRIVATE -ftls-model=initial-exec)
  # Its hash tables would include <bmi2intrin.h> by itself, which Clang forbids.
  if(absl_VERSION VERSION_GREATER_EQUAL 20260000)
    target_compile_options(tracer_${level} PUBLIC -U__BMI2__)
  endif()
  if(TILERAY_SANITIZE)
    # Its checks keep some loops from being unrolled as their pragmas ask.
    target_compile_options(tracer_${level} PUBLIC -Wno-pass-failed)
  else()
    target_compile_options(tracer_${level} PRIVATE -O3)
  endif()
  if(TILERAY_LTO AND NOT TILERAY_SANITIZE)
    target_compile_options(tracer_${level} PRIVATE -flto)
    target_link_options(tracer_${level} INTERFACE -O3 -flto)
  endif()

  set(module tracer_module_${level})
  add_library(${module} MODULE)
  target_link_libraries(${module} PRIVATE tracer_${level})
  target_link_options(${module} PRIVATE LINKER:--version-script=${exports})
  tileray_link_abseil_statically(${module} *hash city)
  set_target_properties(${module} PROPERTIES
      PREFIX "" OUTPUT_NAME tracer-${level} LINK_DEPENDS ${exports}
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tileray)
  add_dependencies(tracer_modules ${module})
endforeach()

# For tests of what is inside a module.
add_library(tracer ALIAS tracer_${TILERAY_NATIVE_LEVEL})
