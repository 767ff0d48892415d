tileray_room(options scene absl::flags absl::flags_reflection absl::statusor
             absl::strings absl::str_format)
