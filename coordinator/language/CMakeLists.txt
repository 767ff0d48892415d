tileray_room(language access terminal scene module absl::flat_hash_map absl::flat_hash_set
             absl::statusor absl::strings absl::str_format absl::time)
