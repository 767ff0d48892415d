add_library(cluster_rig STATIC rig/proxy.cc)
target_link_libraries(cluster_rig PUBLIC address pool test_process)

add_executable(faulty-worker rig/faulty_worker.cc)
target_link_libraries(faulty-worker PRIVATE worker)

pkg_check_modules(JSON REQUIRED IMPORTED_TARGET nlohmann_json)
tileray_test(cluster_test cluster_rig farm connector test_scenes worker PkgConfig::JSON)
add_dependencies(cluster_test faulty-worker tileray tileray-worker)
target_compile_definitions(cluster_test PRIVATE
    CPU_LEVELS="$<JOIN:${TILERAY_CPU_LEVELS},$<COMMA>>")

file(GLOB sources CONFIGURE_DEPENDS benchmark/*.cc)
add_executable(cluster_benchmark EXCLUDE_FROM_ALL ${sources})
target_link_libraries(cluster_benchmark PRIVATE cluster_rig listener module
                      statements wire worker absl::str_format GTest::gtest)
add_dependencies(cluster_benchmark tileray tileray-worker)
