tileray_room(crew scene system absl::status absl::strings Threads::Threads)
