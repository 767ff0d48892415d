if(NOT TILERAY_SANITIZE)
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
endif()
