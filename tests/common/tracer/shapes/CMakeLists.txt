tileray_test(shapes_test tracer test_scenes)
