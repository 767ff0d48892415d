tileray_room(language scene module absl::flat_hash_map absl::flat_hash_set
             absl::statusor absl::strings absl::str_format absl::time)
# A wide load stalls on the narrow stores that have just made a value.
target_compile_options(language PRIVATE -fno-slp-vectorize -fno-vectorize)
