tileray_room(language access terminal scene module absl::flat_hash_map absl::flat_hash_set
             absl::statusor absl::strings absl::str_format absl::time)
# It uses Keyword's names, and its neighbours FunctionOp's, which overlap.
set_source_files_properties(functions/function_parser.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
