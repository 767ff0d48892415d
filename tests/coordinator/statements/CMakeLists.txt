tileray_test(statements_test test_scenes)
target_compile_definitions(statements_test PRIVATE
                           TILERAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
