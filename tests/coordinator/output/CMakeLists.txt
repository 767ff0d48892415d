find_package(PNG REQUIRED)
tileray_test(output_test output progress PNG::PNG)
