tileray_room(run options output progress view farm statements pool)
