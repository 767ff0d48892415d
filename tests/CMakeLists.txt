find_package(GTest REQUIRED)
include(GoogleTest)

tileray_add_rooms(*/CMakeLists.txt */*/CMakeLists.txt */*/*/CMakeLists.txt)
