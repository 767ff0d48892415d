tileray_test(textures_test test_scenes)
target_compile_definitions(textures_test PRIVATE
                           DATA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/images")
