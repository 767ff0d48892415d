tileray_test(tracer_test tracer test_scenes)
