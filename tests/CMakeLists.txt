find_package(GTest REQUIRED)
include(GoogleTest)
# The one that the scripts install numpy and Pillow for.
if(TILERAY_CONDA)
  set(TILERAY_PYTHON ${TILERAY_CONDA}/bin/python3)
else()
  set(TILERAY_PYTHON /usr/bin/python3)
endif()

tileray_add_rooms(*/CMakeLists.txt */*/CMakeLists.txt */*/*/CMakeLists.txt)

add_test(NAME rooms COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/rooms_test.py)
