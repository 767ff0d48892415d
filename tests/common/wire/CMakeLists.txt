tileray_test(wire_test wire)
