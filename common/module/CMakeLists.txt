tileray_room(module scene system absl::statusor ${CMAKE_DL_LIBS})
add_dependencies(module tracer_modules)
