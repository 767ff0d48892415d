tileray_room(pool scene system absl::status absl::strings Threads::Threads)
