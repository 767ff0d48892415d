tileray_test(shapes_test tracer test_scenes)
set_property(SOURCE mended_test.cc PROPERTY COMPILE_DEFINITIONS TEST_FONT="${TILERAY_TEST_FONT}")
