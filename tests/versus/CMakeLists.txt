# The quick groups. The whole of `versus` takes too long for every change.
if(NOT TILERAY_SANITIZE)
  add_test(NAME versus_match
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/versus match basic antialias
                   "--renderer=$<TARGET_FILE:tileray> povray")
  set_tests_properties(versus_match PROPERTIES LABELS versus TIMEOUT 600)
endif()
