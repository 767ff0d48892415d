tileray_test(function_test tracer test_scenes)
