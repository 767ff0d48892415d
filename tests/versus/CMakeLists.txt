# They judge by Debian's POV-Ray and its examples.
if(NOT TILERAY_SANITIZE AND NOT TILERAY_CONDA)
  foreach(job match quality)
    add_test(NAME versus_${job}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/versus ${job}
                     "--renderer=$<TARGET_FILE:tileray> povray")
    set_tests_properties(versus_${job} PROPERTIES LABELS versus TIMEOUT 1800)
  endforeach()
  add_test(NAME differential_parts
           COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/differential/differential_test.py)
  add_test(NAME differential_sample
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/differential/differential --count=48
                   "--renderer=$<TARGET_FILE:tileray> povray")
  set_tests_properties(differential_parts differential_sample
                       PROPERTIES LABELS versus TIMEOUT 600)
  add_test(NAME versus_refuses_tileray
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/versus speed "--renderer=$<TARGET_FILE:tileray> povray"
                   "--peer=$<TARGET_FILE:tileray> povray")
  set_tests_properties(versus_refuses_tileray PROPERTIES LABELS versus TIMEOUT 60
                       PASS_REGULAR_EXPRESSION "is tileray, and so cannot judge it")
endif()
