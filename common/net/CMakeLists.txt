# These are apart, since a render with no workers loads no gRPC.
add_library(address STATIC address.cc key_files.cc)
target_link_libraries(address PUBLIC absl::statusor absl::strings)

find_package(OpenSSL REQUIRED GLOBAL)
add_library(net STATIC call.cc describe.cc dialer.cc key.cc socket_owner.cc)
target_link_libraries(net PUBLIC address pool grpc wire OpenSSL::Crypto
                      absl::synchronization)

add_library(listener STATIC acceptor.cc listener.cc)
target_link_libraries(listener PUBLIC net rpc ${GRPC_REFLECTION_LIBRARY})
