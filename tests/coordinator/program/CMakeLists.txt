# These run the real programs. `scripts/test-callers` runs the other files here,
# which need programs that the build does not install.
foreach(name commands habits models depth untrusted failures resume peek view watch upgrade frames rerun histories movie disks light sharing python against_povray povray_38)
  add_test(NAME program.${name}
           COMMAND ${TILERAY_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(program.${name} PROPERTIES
      LABELS program TIMEOUT 1200 ENVIRONMENT TILERAY_BUILD=${PROJECT_BINARY_DIR})
endforeach()

add_library(kill-switch MODULE kill_switch.cc)
set_target_properties(kill-switch PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_options(kill-switch PRIVATE -fno-sanitize=all -fvisibility=default)
target_link_options(kill-switch PRIVATE -fno-sanitize=all)

# Sanitizers are not made for a program that is started through its loader.
if(NOT TILERAY_SANITIZE)
  add_test(NAME program.ssh COMMAND ${TILERAY_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/ssh_test.py)
  set_tests_properties(program.ssh PROPERTIES LABELS program TIMEOUT 1200
      SKIP_REGULAR_EXPRESSION "skipped=" ENVIRONMENT TILERAY_BUILD=${PROJECT_BINARY_DIR})
endif()
