tileray_test(light_test tracer test_scenes)
