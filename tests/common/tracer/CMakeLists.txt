tileray_test(tracer_test tracer test_scenes)

# See -ftls-model in common/tracer/CMakeLists.txt.
foreach(level IN LISTS TILERAY_CPU_LEVELS)
  # The loader refuses the alignment of lanes, but only with AVX-512.
  add_test(NAME module.${level}.aligns_no_thread_local_for_lanes
           COMMAND sh -c "readelf -lW \"$0\" | grep -E '^ *TLS .* 0x(4|8|10)$'"
                   $<TARGET_FILE:tracer_module_${level}>)
  add_test(NAME module.${level}.calls_no_tls_get_addr
           COMMAND nm -D $<TARGET_FILE:tracer_module_${level}>)
  set_tests_properties(module.${level}.calls_no_tls_get_addr PROPERTIES
                       FAIL_REGULAR_EXPRESSION __tls_get_addr)
endforeach()
