tileray_test(tracer_test tracer test_scenes)

# See -ftls-model in common/tracer/CMakeLists.txt.
foreach(level IN LISTS TILERAY_CPU_LEVELS)
  add_test(NAME module.${level}.calls_no_tls_get_addr
           COMMAND nm -D $<TARGET_FILE:tracer_module_${level}>)
  set_tests_properties(module.${level}.calls_no_tls_get_addr PROPERTIES
                       FAIL_REGULAR_EXPRESSION __tls_get_addr)
endforeach()
