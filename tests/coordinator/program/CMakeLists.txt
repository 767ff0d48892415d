# These run the real programs. `scripts/test-callers` runs the other files here,
# which need programs that the build does not install.
foreach(name commands untrusted failures resume upgrade frames light against_povray)
  add_test(NAME program.${name}
           COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(program.${name} PROPERTIES
      LABELS program TIMEOUT 1200 ENVIRONMENT TILERAY_BUILD=${PROJECT_BINARY_DIR})
endforeach()
