tileray_room(scheduler scene)
