#include <memory>
#include <utility>

#include "common/math/scalar_math.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/textures/bodies.h"
#include "coordinator/statements/textures/numbers.h"

namespace tileray {
namespace {

using enum Keyword;

// Raised to this power, any value below 1 is as good as 0.
constexpr double kEndlessPower = 1e6;

// A copy of a finish, while it is modified.
class FinishEditor {
 public:
  FinishEditor(Parser& parser, const FinishNode& start)
      : parser_(parser),
        node_(std::make_shared<FinishNode>(start)),
        finish_(node_->record) {}

  bool AcceptItem() {
    if (parser_.Accept(kAmbient)) {
      finish_.ambient = parser_.ParseColor().rgb;
    } else if (parser_.Accept(kDiffuse)) {
      diffuse_albedo_ |= parser_.Accept(kAlbedo);
      finish_.raw_diffuse = finish_.diffuse = ParseListedFloat(parser_);
      finish_.raw_diffuse_back = finish_.diffuse_back = parser_.ParseFloatOr(0);
    } else if (parser_.Accept(kPhong)) {
      phong_albedo_ |= parser_.Accept(kAlbedo);
      finish_.phong = parser_.ParseFloat();
    } else if (parser_.Accept(kSpecular)) {
      specular_albedo_ |= parser_.Accept(kAlbedo);
      finish_.specular = parser_.ParseFloat();
    } else if (parser_.Accept(kRoughness)) {
      finish_.specular_exponent = ParseReciprocal(0);
    } else if (parser_.Accept(kReflection)) {
      ParseReflection();
    } else if (parser_.Accept(kMetallic)) {
      finish_.metallic = parser_.ParseFloatOr(1);
    } else if (parser_.Accept(kEmission)) {
      finish_.emission = parser_.ParseColor().rgb;
    } else if (parser_.Accept(kReflectionExponent)) {
      finish_.reflection_power = ParseReciprocal(kEndlessPower);
    } else if (parser_.Accept(kConserveEnergy)) {
      finish_.conserve_energy = parser_.ParseSwitch() ? 1 : 0;
    } else if (AcceptOf38(parser_, kFresnel)) {
      finish_.surface_fresnel = parser_.ParseFloatOr(1);
      finish_.fresnel = finish_.surface_fresnel != 0 ? 1 : 0;
    } else if (AcceptOf38(parser_, kUseAlpha)) {
      finish_.use_alpha = parser_.ParseSwitch() ? 1 : 0;
    } else if (parser_.Accept(kIrid)) {
      ParseIridescence();
    } else if (parser_.Accept(kSubsurface)) {
      ParseSubsurface();
    } else if (parser_.Accept(kIor)) {
      node_->ior = parser_.ParseFloat();
    } else if (parser_.Accept(kCaustics)) {
      node_->caustics = parser_.ParseFloat();
    } else if (parser_.Accept(kRefraction)) {
      node_->refraction = parser_.ParseFloat();
    } else {
      return AcceptFloat(parser_, kPhongSize, finish_.phong_size) ||
             AcceptFloat(parser_, kBrilliance, finish_.brilliance) ||
             AcceptFloat(parser_, kCrand, finish_.crand);
    }
    return true;
  }

  // Before version 3.0, a bare float in a texture.
  void ParseCrand() { finish_.crand = parser_.ParseFloat(); }

  FinishDraft Done() && {
    // In 3.8, a Fresnel reflection of one colour starts from black however its
    // items were ordered; in 3.7, only if `fresnel` follows that colour.
    if (parser_.ForPovray38() && finish_.fresnel != 0 &&
        finish_.reflection_min == finish_.reflection_max) {
      finish_.reflection_min = {};
    }
    if (diffuse_albedo_) {
      finish_.diffuse *= (finish_.brilliance + 1) / 2;
      finish_.diffuse_back *= (finish_.brilliance + 1) / 2;
    }
    if (phong_albedo_) finish_.phong *= (finish_.phong_size + 1) / 2;
    if (specular_albedo_) {
      const double exponent = finish_.specular_exponent;
      finish_.specular *= (exponent + 2) / (4 * (2 - Pow(2, -exponent / 2)));
    }
    return std::move(node_);
  }

 private:
  double ParseReciprocal(double of_zero) {
    const double number = parser_.ParseFloat();
    return number == 0 ? of_zero : 1 / number;
  }

  void ParseReflection() {
    const bool has_braces = parser_.Accept(kLeftBrace);
    if (!has_braces && !parser_.AtColor() && !parser_.AtNumber()) return;
    finish_.reflection_min = finish_.reflection_max = parser_.ParseColor().rgb;
    if (!has_braces) {
      finish_.reflection_falloff = 1;
      finish_.fresnel = finish_.surface_fresnel != 0 ? 1 : 0;
      return;
    }
    parser_.AcceptComma();
    const bool has_range = parser_.AtColor() || parser_.AtNumber();
    if (has_range) finish_.reflection_max = parser_.ParseColor().rgb;
    for (;;) {
      if (parser_.Accept(kFresnel)) {
        finish_.fresnel = parser_.ParseSwitch() ? 1 : 0;
        if (finish_.fresnel != 0 && !has_range && !parser_.ForPovray38())
          finish_.reflection_min = {};
      } else if (parser_.Accept(kExponent)) {
        finish_.reflection_power = ParseReciprocal(kEndlessPower);
      } else if (parser_.Accept(kMetallic)) {
        finish_.reflection_metallic = parser_.ParseFloatOr(1);
      } else if (!AcceptFloat(parser_, kFalloff, finish_.reflection_falloff)) {
        break;
      }
    }
    CloseBlock(parser_, "fresnel, falloff, exponent, metallic or '}'");
  }

  void ParseIridescence() {
    parser_.ExpectOpen();
    finish_.irid = parser_.ParseFloat();
    for (;;) {
      if (parser_.Accept(kTurbulence)) {
        finish_.irid_turbulence = parser_.ParseVector3().x;
      } else if (!AcceptFloat(parser_, kThickness, finish_.irid_thickness)) {
        break;
      }
    }
    CloseBlock(parser_, "thickness, turbulence or '}'");
  }

  void ParseSubsurface() {
    parser_.ExpectOpen();
    finish_.subsurface = 1;
    while (true) {
      if (parser_.Accept(kTranslucency)) {
        finish_.translucency = parser_.ParseColor().rgb;
      } else if (parser_.Accept(kAnisotropy)) {
        parser_.ParseFloat();  // POV-Ray does nothing with it either.
      } else {
        break;
      }
    }
    CloseBlock(parser_, "translucency or '}'");
  }

  Parser& parser_;
  std::shared_ptr<FinishNode> node_;
  Finish& finish_;
  bool diffuse_albedo_ = false;
  bool phong_albedo_ = false;
  bool specular_albedo_ = false;
};

}  // namespace

FinishDraft ParseFinishBlock(Context& context, FinishDraft start) {
  Parser& parser = context.parser;
  parser.ExpectOpen();
  if (FinishDraft named = parser.AcceptDeclared<FinishNode>(kFinishId)) {
    start = std::move(named);
  }
  if (parser.Accept(kRightBrace)) return start;
  FinishEditor editor(parser, *start);
  while (editor.AcceptItem()) {
  }
  CloseBlock(parser, "an item of a finish or '}'");
  return std::move(editor).Done();
}

bool AcceptLooseFinishItem(Context& context, FinishDraft& finish) {
  FinishEditor editor(context.parser, *finish);
  if (context.parser.AtNumber()) {
    editor.ParseCrand();
  } else if (!editor.AcceptItem()) {
    return false;
  }
  finish = std::move(editor).Done();
  return true;
}

}  // namespace tileray
