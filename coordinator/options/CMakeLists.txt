tileray_room(options access address flag_reader models scene absl::statusor
             absl::strings absl::str_format)
