tileray_room(scene math absl::status absl::strings)
