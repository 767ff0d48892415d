add_library(cluster_rig STATIC rig/relay.cc)
target_link_libraries(cluster_rig PUBLIC address crew test_process)

add_executable(faulty-worker rig/faulty_worker.cc)
target_link_libraries(faulty-worker PRIVATE worker)

pkg_check_modules(JSON REQUIRED IMPORTED_TARGET nlohmann_json)
tileray_test(cluster_test cluster_rig farm recruiter test_scenes PkgConfig::JSON)
add_dependencies(cluster_test faulty-worker tileray tileray-worker)
target_compile_definitions(cluster_test PRIVATE
    CPU_LEVELS="$<JOIN:${TILERAY_CPU_LEVELS},$<COMMA>>")
