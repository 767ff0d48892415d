# Debian's Protobuf has no CMake package, and gRPC's is slow to load.
find_package(Protobuf CONFIG QUIET GLOBAL)
if(NOT TARGET protobuf::libprotobuf)
  pkg_check_modules(PROTOBUF REQUIRED IMPORTED_TARGET GLOBAL protobuf)
  add_library(protobuf::libprotobuf ALIAS PkgConfig::PROTOBUF)
endif()
find_program(PROTOC protoc REQUIRED)
find_program(GRPC_PLUGIN grpc_cpp_plugin REQUIRED)
find_library(GRPCPP_LIBRARY grpc++ REQUIRED)
find_library(GRPC_LIBRARY grpc REQUIRED)
find_library(GPR_LIBRARY gpr REQUIRED)
find_library(GRPC_REFLECTION_LIBRARY grpc++_reflection REQUIRED)

add_library(grpc INTERFACE)
target_link_libraries(grpc INTERFACE ${GRPCPP_LIBRARY} ${GRPC_LIBRARY}
                      ${GPR_LIBRARY} absl::cord absl::status absl::synchronization
                      $<TARGET_NAME_IF_EXISTS:absl::log_globals>)

set(out ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT ${out}/scene.pb.cc ${out}/render.pb.cc ${out}/render.grpc.pb.cc
         ${out}/scene.pb.h ${out}/render.pb.h ${out}/render.grpc.pb.h
         ${out}/health.pb.cc ${out}/health.pb.h
  DEPENDS health.proto render.proto scene.proto
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND ${PROTOC} --cpp_out=${PROJECT_BINARY_DIR} proto/health.proto
          proto/render.proto proto/scene.proto
  COMMAND ${PROTOC} --grpc_out=${PROJECT_BINARY_DIR}
          --plugin=protoc-gen-grpc=${GRPC_PLUGIN} proto/render.proto)

add_library(messages STATIC ${out}/scene.pb.cc ${out}/render.pb.cc)
target_link_libraries(messages PUBLIC protobuf::libprotobuf)
add_library(rpc STATIC ${out}/health.pb.cc ${out}/render.grpc.pb.cc)
target_link_libraries(rpc PUBLIC messages grpc)
target_compile_options(messages PRIVATE -w)
target_compile_options(rpc PRIVATE -w -O0)
