tileray_add_rooms(*/CMakeLists.txt)

add_executable(tileray main.cc)
target_link_libraries(tileray PRIVATE run)
# It sends the worker to hosts that it reaches by ssh.
add_dependencies(tileray tileray-worker)
tileray_link_abseil_statically(tileray *)

# For the front of the PATH. It has a folder of its own, so that putting tileray
# on the PATH does not hide the real POV-Ray.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tileray/bin)
file(CREATE_LINK ../../../bin/tileray
     ${PROJECT_BINARY_DIR}/lib/tileray/bin/povray SYMBOLIC)

# POV-Ray's standard includes, where the program looks first.
if(TILERAY_CONDA)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tileray)
  file(CREATE_LINK ${TILERAY_CONDA}/share/povray-3.7/include
       ${PROJECT_BINARY_DIR}/share/tileray/include SYMBOLIC)
endif()
