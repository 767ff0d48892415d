tileray_room(flag_reader absl::flags absl::flags_reflection absl::status absl::strings absl::str_format)
