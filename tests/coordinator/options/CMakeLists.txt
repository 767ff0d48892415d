tileray_test(options_test options)
