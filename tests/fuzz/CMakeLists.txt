add_library(fuzz_targets STATIC targets.cc)
target_link_libraries(fuzz_targets PUBLIC statements wire)
target_compile_definitions(fuzz_targets PUBLIC
    TILERAY_KEYWORD_SCENES="${PROJECT_SOURCE_DIR}/tests/scenes/keywords")

foreach(target IN ITEMS Parser SceneLoader)
  add_library(fuzz_${target} OBJECT fuzzer.cc)
  target_compile_definitions(fuzz_${target} PRIVATE TILERAY_FUZZ_TARGET=Try${target})
  if(TILERAY_SANITIZE MATCHES "fuzzer")
    add_executable(${target}Fuzzer $<TARGET_OBJECTS:fuzz_${target}>)
    target_link_libraries(${target}Fuzzer PRIVATE fuzz_targets)
    target_link_options(${target}Fuzzer PRIVATE -fsanitize=fuzzer -rdynamic)
  endif()
endforeach()
