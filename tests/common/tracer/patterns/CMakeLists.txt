tileray_test(patterns_test tracer test_scenes)
target_compile_definitions(patterns_test PRIVATE
                           DATA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
