tileray_room(run options output watch farm statements pool)
