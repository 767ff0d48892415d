tileray_room(run options output progress farm statements pool)
