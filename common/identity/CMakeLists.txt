# The identity covers every source below common/, new folders included, except
# the rooms that only carry work about.
file(GLOB_RECURSE pixel_sources CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/common/*.h ${PROJECT_SOURCE_DIR}/common/*.cc
     ${PROJECT_SOURCE_DIR}/common/*.inc)
list(FILTER pixel_sources EXCLUDE REGEX "/common/(pool|system|identity|net|terminal|wire)/[^/]*$")
set(list ${CMAKE_CURRENT_BINARY_DIR}/pixel_sources.txt)
file(GENERATE OUTPUT ${list} CONTENT "${pixel_sources}")
set(script ${CMAKE_CURRENT_SOURCE_DIR}/write_identity.cmake)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/identity.cc)
add_custom_command(
  OUTPUT ${generated} DEPENDS ${script} ${list} ${pixel_sources}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DLIST=${list}
          -DVERSION=${PROJECT_VERSION} -DOUTPUT=${generated} -P ${script})

tileray_room(identity scene absl::strings)
target_sources(identity PRIVATE ${generated})
