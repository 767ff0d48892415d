tileray_test(math_test tracer)
