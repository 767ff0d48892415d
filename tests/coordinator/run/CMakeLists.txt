tileray_test(run_test run)
