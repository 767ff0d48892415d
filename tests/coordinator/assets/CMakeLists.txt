find_package(PNG REQUIRED)
tileray_test(assets_test assets PNG::PNG)
target_compile_definitions(assets_test PRIVATE
    DATA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/../statements/textures/images")
