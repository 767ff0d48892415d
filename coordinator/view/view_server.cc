#include "coordinator/view/view_server.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <random>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "common/module/on_demand.h"
#include "common/system/machine.h"

namespace tileray {
namespace {

constexpr char kPage[] =
#include "coordinator/view/live_view_page.inc"
    ;

constexpr std::chrono::milliseconds kLongestLastAnswer(500);

std::string NewSecret() {
  std::random_device random("/dev/urandom");
  return absl::StrFormat("%08x%08x%08x%08x", random(), random(), random(),
                         random());
}

// Takes as long wherever the first difference is.
bool IsSecret(const std::string& text, const std::string& secret) {
  if (text.size() != secret.size()) return false;
  int difference = 0;
  for (size_t i = 0; i < secret.size(); ++i) difference |= text[i] ^ secret[i];
  return difference == 0;
}

Rect RectOf(std::span<const uint32_t> numbers) {
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

std::optional<std::string> AnswerWith(const absl::StatusOr<RgbaImage>& image) {
  if (!image.ok()) return std::nullopt;
  return ImageAnswer(*image);
}

}  // namespace

ViewServer::ViewServer(LiveView& view, Farm& farm, const Progress& progress)
    : view_(view), farm_(farm), progress_(progress), secret_(NewSecret()) {}

absl::StatusOr<std::unique_ptr<ViewServer>> ViewServer::Start(
    int port, LiveView& view, Farm& farm, const Progress& progress) {
  const auto start = LoadOnDemand<decltype(TilerayStartWebServer)>(
      "web-server", "TilerayStartWebServer");
  if (!start.ok()) return start.status();
  std::unique_ptr<ViewServer> result(new ViewServer(view, farm, progress));
  result->server_.reset(
      (*start)(port, std::bind_front(&ViewServer::Respond, result.get())));
  if (result->server_ == nullptr) {
    return absl::UnavailableError(
        absl::StrCat("the live view cannot listen on port ", port));
  }
  return result;
}

std::string ViewServer::Address() const {
  return absl::StrCat("http://127.0.0.1:", server_->port(), "/", secret_, "/");
}

void ViewServer::End() {
  if (view_.End()) server_->Stop(kLongestLastAnswer);
}

WebResponse ViewServer::Respond(const std::string& path) {
  const std::vector<std::string> parts = absl::StrSplit(path, '/');
  if (parts.size() < 3 || !IsSecret(parts[1], secret_)) return {};
  if (parts.size() == 3 && parts[2].empty()) {
    return {"text/html; charset=utf-8", kPage};
  }
  std::vector<uint32_t> numbers;
  for (const std::string& part : std::span(parts).subspan(3)) {
    if (!absl::SimpleAtoi(part, &numbers.emplace_back())) return {};
  }
  std::optional<std::string> answer = Answer(parts[2], numbers);
  if (!answer) return {};
  return {"application/octet-stream", *std::move(answer)};
}

std::optional<std::string> ViewServer::Answer(
    const std::string& verb, std::span<const uint32_t> numbers) {
  const auto is = [&](const char* name, size_t count) {
    return verb == name && numbers.size() == count;
  };
  const auto grid = [&] {
    return PixelGrid{RectOf(numbers.subspan(1)), numbers[5]};
  };
  if (is("changes", 4)) {
    const ViewState state = view_.AwaitState(numbers[0]);
    return ChangesAnswer(state, {numbers[1], numbers[2], numbers[3]},
                         progress_.State(SteadySeconds()), farm_.Workers());
  }
  if (is("detail", 6)) {
    const std::shared_ptr<ViewPicture> picture = view_.FindPicture(numbers[0]);
    if (picture != nullptr) return AnswerWith(picture->Sample(grid()));
  } else if (is("frame", 6)) {
    const std::optional<FrameStrip::Slot> slot = view_.FindSlot(numbers[0]);
    if (slot) return AnswerWith(ReadRgba(slot->file, grid()));
  } else if (is("values", 3)) {
    const std::shared_ptr<ViewPicture> picture = view_.FindPicture(numbers[0]);
    if (picture == nullptr) return std::nullopt;
    const auto values = picture->ValuesAt(numbers[1], numbers[2]);
    if (!values.ok()) return std::nullopt;
    return ValuesAnswer(*values, picture->subject().settings.sample_type);
  } else if (is("first", 4)) {
    const Rect area = RectOf(numbers);
    if (std::ranges::max(numbers) > kMaxPictureSide) return std::nullopt;
    const auto first = area.Area() == 0 ? std::nullopt : std::optional(area);
    farm_.RenderFirst(first.value_or(Rect()));
    view_.SetFirst(first);
    return EmptyAnswer();
  } else if (is("farewell", 0)) {
    view_.SayFarewell();
    return EmptyAnswer();
  }
  return std::nullopt;
}

}  // namespace tileray
