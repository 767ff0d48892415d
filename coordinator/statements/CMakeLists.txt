tileray_room(statements assets language models scene module absl::flat_hash_map absl::flat_hash_set
             absl::statusor absl::strings absl::str_format)
