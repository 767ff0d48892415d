tileray_add_rooms(*/CMakeLists.txt)
