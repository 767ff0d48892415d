tileray_room(options access address scene absl::flags absl::flags_reflection absl::statusor
             absl::strings absl::str_format)
