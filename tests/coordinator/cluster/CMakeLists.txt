tileray_test(farm_test farm)
