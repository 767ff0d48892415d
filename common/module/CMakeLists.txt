tileray_room(module scene absl::statusor ${CMAKE_DL_LIBS})
add_dependencies(module tracer_modules)
