#include "coordinator/statements/curved_shapes/statements.h"

#include "coordinator/language/tokens/keyword.h"

namespace tileray {

void AddCurvedShapeStatements(ShapeStatements& statements) {
  statements.Add(Keyword::kBicubicPatch, ParseBicubicPatch);
  statements.Add(Keyword::kBlob, ParseBlob);
  statements.Add(Keyword::kCubic, ParseCubic);
  statements.Add(Keyword::kHeightField, ParseHeightField);
  statements.Add(Keyword::kIsosurface, ParseIsosurface);
  statements.Add(Keyword::kJuliaFractal, ParseJuliaFractal);
  statements.Add(Keyword::kLathe, ParseLathe);
  statements.Add(Keyword::kLemon, ParseLemon);
  statements.Add(Keyword::kOvus, ParseOvus);
  statements.Add(Keyword::kParametric, ParseParametric);
  statements.Add(Keyword::kPoly, ParsePoly);
  statements.Add(Keyword::kPolygon, ParsePolygon);
  statements.Add(Keyword::kPolynomial, ParsePolynomial);
  statements.Add(Keyword::kPrism, ParsePrism);
  statements.Add(Keyword::kQuadric, ParseQuadric);
  statements.Add(Keyword::kQuartic, ParseQuartic);
  statements.Add(Keyword::kSor, ParseSor);
  statements.Add(Keyword::kSphereSweep, ParseSphereSweep);
  statements.Add(Keyword::kSuperellipsoid, ParseSuperellipsoid);
  statements.Add(Keyword::kText, ParseTextShape);
  statements.Add(Keyword::kTorus, ParseTorus);
}

}  // namespace tileray
