find_package(PNG REQUIRED)
tileray_test(assets_test assets PNG::PNG)
