#include "coordinator/view/answers.h"

#include <nlohmann/json.hpp>
#include <string_view>

#include "common/system/machine.h"
#include "coordinator/output/file.h"

namespace tileray {
namespace {

using Json = nlohmann::json;

constexpr const char* kOutcomes[] = {"", "finished", "failed"};
constexpr const char* kSlotStates[] = {"waiting", "done", "failed"};
constexpr const char* kUnits[] = {"of 255", "of 65535", "as linear light"};

std::string Answer(const Json& json, std::string_view images = "") {
  // File names and messages need not be UTF-8.
  const std::string text =
      json.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string answer;
  PutLittleEndian(text.size(), 4, answer);
  answer.append(text).append(images);
  return answer;
}

Json RectJson(const Rect& rect) {
  return {rect.left, rect.top, rect.width, rect.height};
}

Json PictureJson(const ViewPicture& picture, const ViewPicture::Cursor& cursor,
                 std::string& images) {
  const ViewPicture::Subject& subject = picture.subject();
  const ViewPicture::Changes changes = picture.ChangesSince(cursor);
  Json json = {{"id", picture.id()},
               {"identity", subject.identity},
               {"title", subject.title},
               {"width", subject.settings.width},
               {"height", subject.settings.height},
               {"stride", picture.thumbnail().stride()},
               {"region", RectJson(picture.thumbnail().Of(subject.region))},
               {"tiles", Json::array()},
               {"has_more", changes.has_more}};
  if (changes.preview) {
    json["preview"] = {{"number", changes.previews},
                       {"width", changes.preview->width},
                       {"height", changes.preview->height}};
    images += changes.preview->bytes;
  }
  for (const auto& [area, worker] : changes.tiles) {
    json["tiles"].emplace_back(RectJson(area)).push_back(worker);
  }
  images += changes.rgba;
  return json;
}

}  // namespace

std::string ChangesAnswer(const ViewState& state,
                          const ViewPicture::Cursor& cursor,
                          const ProgressState& progress,
                          std::span<const WorkerSnapshot> workers) {
  const RenderState& render = state.render;
  Json json = {
      {"version", state.version},
      {"watching", state.watching},
      {"ended", state.ended},
      {"first", state.first ? RectJson(*state.first) : Json()},
      {"render", render.number},
      {"title", render.title},
      {"outcome", kOutcomes[static_cast<int>(render.outcome)]},
      {"errors", render.errors},
      {"warnings", render.warnings},
      {"now", SteadySeconds()},
      {"frames", progress.frames},
      {"frames_done", progress.frames_done},
      {"pixels", progress.pixels},
      {"pixels_done", progress.pixels_done},
      {"phase", progress.parsing.empty() ? progress.phase
                                         : "parsing " + progress.parsing},
      {"passes_done", progress.passes_done},
      {"seconds_left", progress.seconds_left.value_or(-1)},
      {"strip", Json::array()},
      {"workers", Json::array()}};
  for (const FrameStrip::Slot& slot : render.strip.slots()) {
    json["strip"].push_back(
        {{"title", slot.title},
         {"number", slot.number},
         {"width", slot.width},
         {"height", slot.height},
         {"state", kSlotStates[static_cast<int>(slot.state)]}});
  }
  for (const WorkerSnapshot& worker : workers) {
    json["workers"].push_back({{"address", worker.address},
                               {"state", worker.state},
                               {"pixels", worker.pixels}});
  }
  std::string images;
  if (state.picture != nullptr) {
    json["picture"] = PictureJson(*state.picture, cursor, images);
  }
  return Answer(json, images);
}

std::string ImageAnswer(const RgbaImage& image) {
  return Answer({{"width", image.width}, {"height", image.height}},
                image.bytes);
}

std::string ValuesAnswer(const std::vector<double>& values, SampleType type) {
  return Answer({{"values", values}, {"unit", kUnits[static_cast<int>(type)]}});
}

std::string EmptyAnswer() { return Answer(Json::object()); }

}  // namespace tileray
