find_package(GTest REQUIRED)
include(GoogleTest)

tileray_add_rooms(*/CMakeLists.txt */*/CMakeLists.txt */*/*/CMakeLists.txt)

add_test(NAME rooms COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/rooms_test.py)
