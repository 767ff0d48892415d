# Addresses are apart, since a render with no workers loads no gRPC.
add_library(address STATIC address.cc)
target_link_libraries(address PUBLIC absl::statusor absl::strings)
