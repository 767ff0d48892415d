find_package(GTest REQUIRED)
include(GoogleTest)
# The Python that the scripts install numpy and Pillow for, and a font.
if(TILERAY_CONDA)
  set(TILERAY_PYTHON ${TILERAY_CONDA}/bin/python3)
  set(TILERAY_TEST_FONT ${TILERAY_CONDA}/fonts/DejaVuSans.ttf)
else()
  set(TILERAY_PYTHON /usr/bin/python3)
  set(TILERAY_TEST_FONT /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf)
endif()

tileray_add_rooms(*/CMakeLists.txt */*/CMakeLists.txt */*/*/CMakeLists.txt)

add_test(NAME rooms COMMAND ${TILERAY_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/rooms_test.py)

# Links all of each room with only the rooms that it names, and so refuses a
# call into any other. A static library alone is never checked.
set(empty_program ${CMAKE_CURRENT_BINARY_DIR}/empty_program.cc)
file(CONFIGURE OUTPUT ${empty_program} CONTENT "int main() {}")
add_library(empty_program OBJECT ${empty_program})
add_custom_target(rooms_alone)
get_property(rooms GLOBAL PROPERTY TILERAY_ROOMS)
foreach(room IN LISTS rooms ITEMS math address net listener assets models farm connector worker)
  add_executable(${room}_alone $<TARGET_OBJECTS:empty_program>)
  target_link_libraries(${room}_alone PRIVATE ${room})
  target_link_options(${room}_alone PRIVATE
      LINKER:--no-gc-sections,--strip-all,--whole-archive,$<TARGET_FILE:${room}>,--no-whole-archive)
  set_target_properties(${room}_alone PROPERTIES RUNTIME_OUTPUT_DIRECTORY alone)
  add_dependencies(rooms_alone ${room}_alone)
endforeach()
