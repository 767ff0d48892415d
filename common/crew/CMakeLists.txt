tileray_room(crew scene absl::status absl::strings Threads::Threads)
