tileray_room(module crew scene absl::statusor ${CMAKE_DL_LIBS})
add_dependencies(module tracer_modules)
