tileray_room(access absl::statusor absl::strings)
