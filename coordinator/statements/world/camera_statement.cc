#include "coordinator/statements/world/camera_statement.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/textures/bodies.h"
#include "coordinator/statements/textures/emit_function.h"

namespace tileray {
namespace {

using Projection = Camera::Projection;

// The steps that the syntax before version 3.5 and that since have in common.
class CameraEditor {
 public:
  CameraEditor(Context& context, CameraDraft camera)
      : context_(context),
        parser_(context.parser),
        camera_(std::move(camera)),
        record_(camera_.record) {}

  // Every item acts at once.
  CameraDraft ReadInOrder() && {
    while (true) {
      if (AcceptName() || AcceptPlainItem()) continue;
      if (AcceptProjection()) {
        if (record_.projection == Projection::kOrthographic) FitViewToTarget();
      } else if (parser_.Accept(Keyword::kAngle)) {
        if (ReadAngle() && record_.projection == Projection::kPerspective) {
          ZoomToAngle();
        }
      } else if (parser_.Accept(Keyword::kLookAt)) {
        LookAt(parser_.ParseVector3());
      } else if (parser_.Accept(Keyword::kFocalPoint)) {
        FocusOn(parser_.ParseVector3());
      } else if (parser_.AtTransform()) {
        Apply(parser_.ParseTransform().to_world);
      } else {
        return Finish();
      }
    }
  }

  // Only the transforms keep their order, and they come last.
  CameraDraft ReadInAnyOrder() && {
    const bool is_named = AcceptName();
    bool has_angle = false;
    bool zooms = false;
    bool has_view_size = is_named;
    std::optional<Vec3d> target;
    std::optional<Vec3d> focal_point;
    Affine transforms;
    while (true) {
      has_view_size |=
          parser_.Peek() == Keyword::kUp || parser_.Peek() == Keyword::kRight;
      if (AcceptProjection() || AcceptPlainItem()) continue;
      if (parser_.Accept(Keyword::kAngle)) {
        has_angle = true;
        zooms = ReadAngle();
      } else if (parser_.Accept(Keyword::kLookAt)) {
        target = parser_.ParseVector3();
      } else if (parser_.Accept(Keyword::kFocalPoint)) {
        focal_point = parser_.ParseVector3();
      } else if (parser_.AtTransform()) {
        transforms = transforms.Then(parser_.ParseTransform().to_world);
      } else {
        break;
      }
    }
    const bool is_orthographic =
        record_.projection == Projection::kOrthographic;
    if (zooms &&
        (is_orthographic || record_.projection == Projection::kPerspective)) {
      ZoomToAngle();
    }
    if (target) LookAt(*target);
    if (is_orthographic && (has_angle || !has_view_size)) FitViewToTarget();
    if (focal_point) FocusOn(*focal_point);
    Apply(transforms);
    return Finish();
  }

 private:
  bool AcceptName() {
    const auto named = parser_.AcceptDeclared<CameraDraft>(Keyword::kCameraId);
    if (named != nullptr) camera_ = *named;
    return named != nullptr;
  }

  bool AcceptProjection() {
    static constexpr std::pair<Keyword, Projection> kProjections[] = {
        {Keyword::kPerspective, Projection::kPerspective},
        {Keyword::kOrthographic, Projection::kOrthographic},
        {Keyword::kFisheye, Projection::kFisheye},
        {Keyword::kOmnimax, Projection::kOmnimax},
        {Keyword::kUltraWideAngle, Projection::kUltraWideAngle},
        {Keyword::kPanoramic, Projection::kPanoramic},
        {Keyword::kSpherical, Projection::kSpherical},
        {Keyword::kUserDefined, Projection::kUserDefined},
    };
    for (const auto& [keyword, projection] : kProjections) {
      if (!parser_.Accept(keyword)) continue;
      record_.projection = projection;
      camera_.mesh.reset();
      if (projection == Projection::kUserDefined) parser_.NeedPovray38();
      if (projection == Projection::kSpherical) {
        record_.angle = Radians(360);
        record_.vertical_angle = Radians(180);
      }
      return true;
    }
    if (parser_.Accept(Keyword::kMeshCamera)) {
      camera_.mesh = ParseMeshCamera(context_);
      return true;
    }
    if (!parser_.Accept(Keyword::kCylinder)) return false;
    const int type = parser_.ParseInt();
    if (type < 1 || type > 4) {
      parser_.Fail("a cylindrical camera is of type 1, 2, 3 or 4");
      return false;
    }
    record_.projection = static_cast<Projection>(
        static_cast<int>(Projection::kCylinder1) + type - 1);
    return true;
  }

  // The items that only set something.
  bool AcceptPlainItem() {
    if (parser_.Accept(Keyword::kLocation)) {
      ReadVectorOrFunctions(record_.location, camera_.location_functions);
    } else if (parser_.Accept(Keyword::kDirection)) {
      ReadVectorOrFunctions(record_.direction, camera_.direction_functions);
    } else if (parser_.Accept(Keyword::kUp)) {
      record_.up = parser_.ParseVector3();
    } else if (parser_.Accept(Keyword::kRight)) {
      record_.right = parser_.ParseVector3();
    } else if (parser_.Accept(Keyword::kSky)) {
      camera_.sky = parser_.ParseVector3();
    } else if (parser_.Accept(Keyword::kNormal)) {
      camera_.normal = camera_.normal == nullptr
                           ? ParseNormal(context_)
                           : ParseNormalBlock(context_, camera_.normal);
    } else if (parser_.Accept(Keyword::kAperture)) {
      record_.aperture = parser_.ParseFloat();
    } else if (parser_.Accept(Keyword::kBlurSamples)) {
      ReadBlurSamples();
    } else if (parser_.Accept(Keyword::kConfidence)) {
      const double confidence = parser_.ParseFloat();
      if (confidence > 0 && confidence < 1) {
        record_.blur_confidence = confidence;
      } else {
        parser_.Warn("a confidence that is not between 0 and 1 is ignored");
      }
    } else if (parser_.Accept(Keyword::kVariance)) {
      const double variance = parser_.ParseFloat();
      if (variance >= 0 && variance <= 1) {
        record_.blur_variance = variance;
      } else {
        parser_.Warn("a variance that is not from 0 to 1 is ignored");
      }
    } else if (camera_.mesh && parser_.Accept(Keyword::kSmooth)) {
      camera_.mesh->record.smooth = 1;
    } else if (parser_.Accept(Keyword::kBokeh)) {
      parser_.ExpectOpen();
      while (parser_.Accept(Keyword::kPigment)) {
        camera_.bokeh = ParseBlankPigment(context_);
      }
      parser_.ExpectClose();
    } else {
      return false;
    }
    return true;
  }

  void ReadVectorOrFunctions(Vec3d& vector,
                             std::array<FunctionPtr, 3>& functions) {
    functions = {};
    if (record_.projection != Projection::kUserDefined ||
        !parser_.Accept(Keyword::kLeftBrace)) {
      vector = parser_.ParseVector3();
      return;
    }
    for (FunctionPtr& function : functions) {
      parser_.Expect(Keyword::kFunction);
      function = parser_.ParseFunction();
      parser_.AcceptComma();
    }
    parser_.ExpectClose();
  }

  void ReadBlurSamples() {
    int fewest = 0;
    int most = parser_.ParseInt();
    parser_.AcceptComma();
    if (parser_.AtNumber()) fewest = std::exchange(most, parser_.ParseInt());
    if (fewest < 0 || fewest > most || most < 1 ||
        most > static_cast<int>(kMaxBlurSamples)) {
      parser_.Fail(absl::StrCat("blur_samples takes a count from 1 to ",
                                kMaxBlurSamples,
                                ", or a least count and then that"));
    }
    record_.min_blur_samples = fewest;
    record_.max_blur_samples = most;
  }

  // Whether an angle above zero is given.
  bool ReadAngle() {
    if (!parser_.AtNumber()) return false;
    const double degrees = parser_.ParseFloat();
    if (degrees < 0) parser_.Fail("the camera's angle is negative");
    record_.angle = Radians(degrees);
    if (record_.projection == Projection::kSpherical) {
      parser_.AcceptComma();
      record_.vertical_angle = Radians(parser_.ParseFloatOr(degrees / 2));
    }
    return degrees > 0;
  }

  void ZoomToAngle() {
    if (record_.angle >= Radians(180)) {
      parser_.Fail("this camera's angle must be less than 180 degrees");
    }
    const double length = Length(record_.right) / Tan(record_.angle / 2) / 2;
    record_.direction = Normalize(record_.direction) * length;
    if (!camera_.has_focal_point) record_.focal_distance = length;
  }

  void LookAt(const Vec3d& target) {
    camera_.look_at = target;
    const Vec3d sight = target - record_.location;
    if (!(Dot(sight, sight) >= kEpsilon)) {
      parser_.Fail("the camera's look_at is at its location");
    }
    const bool is_mirrored =
        !(Dot(Cross(record_.up, record_.direction), record_.right) > 0);
    const Vec3d forward = Normalize(sight);
    const Vec3d across = Cross(camera_.sky, forward);
    const Vec3d right = Normalize(
        MaxComponent(Abs(across)) < kEpsilon ? record_.right : across);
    const double length = Length(record_.direction);
    record_.direction = forward * length;
    record_.up = Cross(forward, right) * Length(record_.up);
    record_.right = right * (Length(record_.right) * (is_mirrored ? -1 : 1));
    if (!camera_.has_focal_point) record_.focal_distance = length;
  }

  // Shows what a perspective camera shows of the plane that it looks at.
  void FitViewToTarget() {
    const double distance = Length(camera_.look_at - record_.location);
    const double length = Length(record_.direction);
    if (distance < kEpsilon || length < kEpsilon) return;
    record_.right *= distance / length;
    record_.up *= distance / length;
  }

  void FocusOn(const Vec3d& point) {
    camera_.has_focal_point = true;
    record_.focal_distance = Length(point - record_.location);
  }

  void Apply(const Affine& map) {
    record_.location = map.Point(record_.location);
    record_.direction = map.Direction(record_.direction);
    record_.up = map.Direction(record_.up);
    record_.right = map.Direction(record_.right);
  }

  CameraDraft Finish() {
    CloseBlock(parser_, "an item of a camera or '}'");
    return std::move(camera_);
  }

  Context& context_;
  Parser& parser_;
  CameraDraft camera_;
  Camera& record_;
};

}  // namespace

CameraDraft ParseCamera(Context& context, const CameraDraft& initial,
                        const CameraDraft& current) {
  context.parser.ExpectOpen();
  return context.parser.version() < 350
             ? CameraEditor(context, current).ReadInOrder()
             : CameraEditor(context, initial).ReadInAnyOrder();
}

void EmitCamera(SceneBuilder& builder, const CameraDraft& camera) {
  Camera record = camera.record;
  if (record.aperture == 0) {
    record.min_blur_samples = record.max_blur_samples = 0;
  }
  record.normal = EmitNormal(builder, camera.normal);
  if (camera.bokeh) record.bokeh = EmitPigment(builder, *camera.bokeh);
  if (camera.mesh) record.mesh = EmitMeshCamera(builder, *camera.mesh, record);
  if (record.projection == Projection::kUserDefined) {
    record.location_functions =
        EmitFunctions(builder, camera.location_functions);
    record.direction_functions =
        EmitFunctions(builder, camera.direction_functions);
  }
  builder.Add(record);
}

}  // namespace tileray
