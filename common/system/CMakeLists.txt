tileray_room(system absl::status absl::strings Threads::Threads)
