// Each is a ShapeStatement.

#ifndef COORDINATOR_STATEMENTS_CURVED_SHAPES_STATEMENTS_H_
#define COORDINATOR_STATEMENTS_CURVED_SHAPES_STATEMENTS_H_

#include "coordinator/statements/context.h"
#include "coordinator/statements/shape_draft.h"

namespace tileray {

ParsedShape ParseBicubicPatch(Context& context);
ParsedShape ParseBlob(Context& context);
ParsedShape ParseCubic(Context& context);
ParsedShape ParseHeightField(Context& context);
ParsedShape ParseIsosurface(Context& context);
ParsedShape ParseJuliaFractal(Context& context);
ParsedShape ParseLathe(Context& context);
ParsedShape ParseLemon(Context& context);
ParsedShape ParseOvus(Context& context);
ParsedShape ParseParametric(Context& context);
ParsedShape ParsePoly(Context& context);
ParsedShape ParsePolygon(Context& context);
ParsedShape ParsePolynomial(Context& context);
ParsedShape ParsePrism(Context& context);
ParsedShape ParseQuadric(Context& context);
ParsedShape ParseQuartic(Context& context);
ParsedShape ParseSor(Context& context);
ParsedShape ParseSphereSweep(Context& context);
ParsedShape ParseSuperellipsoid(Context& context);
ParsedShape ParseTextShape(Context& context);
ParsedShape ParseTorus(Context& context);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_CURVED_SHAPES_STATEMENTS_H_
