# The quick groups. The whole of `versus` takes too long for every change.
if(NOT TILERAY_SANITIZE)
  add_test(NAME versus_match
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/versus match basic antialias
                   "--renderer=$<TARGET_FILE:tileray> povray")
  add_test(NAME differential_parts
           COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/differential/differential_test.py)
  add_test(NAME differential_sample
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/differential/differential --count=48
                   "--renderer=$<TARGET_FILE:tileray> povray")
  set_tests_properties(versus_match differential_parts differential_sample
                       PROPERTIES LABELS versus TIMEOUT 600)
endif()
