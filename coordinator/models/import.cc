#include "coordinator/models/import.h"

#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "common/module/on_demand.h"
#include "coordinator/models/child_process.h"

namespace tileray {
namespace {

// What the child says first, each time that it speaks.
enum class Message : uint8_t { kNone, kWantsFile, kError, kModel };

// `pass` is given each list, in one order for the sender and the receiver.
template <typename Pass>
void PassModel(Model& model, const Pass& pass) {
  const auto pass_count = [&](auto& list) {
    std::vector<size_t> count = {list.size()};
    pass(count);
    list.resize(count.empty() ? 0 : count.front());
  };
  pass(model.vertices);
  pass(model.normals);
  pass(model.uvs);
  pass(model.paints);
  pass(model.faces);
  pass(model.face_normals);
  pass(model.face_uvs);
  pass(model.face_paints);
  pass(model.missing_materials);
  pass_count(model.warnings);
  for (std::string& warning : model.warnings) pass(warning);
  pass_count(model.images);
  for (ModelImage& image : model.images) {
    pass(image.name);
    pass(image.contents);
    std::vector<ModelImage::Use> use = {image.use};
    pass(use);
    if (!use.empty()) image.use = use.front();
  }
}

void ImportInChild(ImportFunction* import, const std::string& name,
                   std::string_view contents, Channel& parent) {
  Allowance allowance;
  allowance.GrantFor(contents.size());
  const auto read_file = [&](const std::string& wanted) {
    parent.Send(Message::kWantsFile);
    parent.SendList(wanted);
    std::optional<std::string> file;
    if (const auto size = parent.Receive<std::optional<size_t>>()) {
      allowance.GrantFor(*size);
      parent.ReceiveList(file.emplace());
    }
    return file;
  };
  absl::StatusOr<Model> model =
      import(name, contents, read_file, [&] { allowance.Lift(); });
  parent.Send(model.ok() ? Message::kModel : Message::kError);
  if (!model.ok()) return parent.SendList(model.status().message());
  PassModel(*model, [&](const auto& list) { parent.SendList(list); });
}

}  // namespace

absl::StatusOr<Model> Import(const std::string& name, std::string_view contents,
                             const ReadNamedFile& read_file) {
  const auto entry =
      LoadOnDemand<ImportFunction*()>("model-reader", "TilerayImporter");
  if (!entry.ok()) return entry.status();
  ChildProcess child([&](Channel& parent) {
    ImportInChild((*entry)(), name, contents, parent);
  });
  if (!child.status().ok()) return child.status();

  Channel& channel = child.channel();
  Message message = Message::kNone;
  std::string text;
  while ((message = channel.Receive<Message>()) == Message::kWantsFile) {
    channel.ReceiveList(text);
    const std::optional<std::string> file = read_file(text);
    channel.Send(file ? std::optional(file->size()) : std::nullopt);
    if (file) channel.SendList(*file);
  }
  if (message == Message::kModel) {
    Model model;
    PassModel(model, [&](auto& list) { channel.ReceiveList(list); });
    if (channel.ok()) return model;
  } else if (message == Message::kError) {
    channel.ReceiveList(text);
    if (channel.ok()) return absl::InvalidArgumentError(text);
  }
  return absl::InvalidArgumentError(
      "it is damaged: its reader crashed, or ran out of time or memory");
}

}  // namespace tileray
