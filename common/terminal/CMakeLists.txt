tileray_room(terminal)
